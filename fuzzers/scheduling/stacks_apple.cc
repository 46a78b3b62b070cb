#include <mach/mach.h>
#include <pthread.h>

#include <csignal>

#include "fuzzers/scheduling/stacks.h"

namespace bridgefuzz {

std::vector<uint64_t> OtherThreads() {
  thread_act_array_t ports = nullptr;
  mach_msg_type_number_t count = 0;
  if (task_threads(mach_task_self(), &ports, &count) != KERN_SUCCESS) return {};
  std::vector<uint64_t> threads(ports, ports + count);
  std::erase(threads, pthread_mach_thread_np(pthread_self()));
  vm_deallocate(mach_task_self(), reinterpret_cast<vm_address_t>(ports), count * sizeof(*ports));
  return threads;
}

bool SignalThread(uint64_t thread, int signal) {
  const pthread_t target = pthread_from_mach_thread_np(static_cast<mach_port_t>(thread));
  return target != nullptr && pthread_kill(target, signal) == 0;
}

}  // namespace bridgefuzz
