#include "runtime/threading/thread_cleanup.h"

#include <pthread.h>

#include <cstdlib>

namespace bridge {
namespace {

struct Registration {
  std::string_view name;
  ThreadCleanup::Clear clear;
};

struct Registry {
  // Keys are destroyed in the order they were made. This one is made before main(), so V8's and
  // Foundation's per-thread data still exist when the clears run.
  Registry() {
    pthread_key_create(&key, [](void* /*armed*/) { ThreadCleanup::Drain(); });
    std::atexit(ThreadCleanup::Drain);  // The thread that calls exit() runs no key destructor.
  }

  pthread_key_t key = {};
  std::vector<Registration> registrations;
};

Registry& TheRegistry() {
  static auto* const registry = new Registry();
  return *registry;
}

}  // namespace

void ThreadCleanup::Register(std::string_view name, Clear clear) {
  TheRegistry().registrations.push_back({name, clear});
}

std::vector<std::string_view> ThreadCleanup::RegisteredNames() {
  std::vector<std::string_view> names;
  for (const Registration& entry : TheRegistry().registrations) names.push_back(entry.name);
  return names;
}

void ThreadCleanup::DrainAtExit() { pthread_setspecific(TheRegistry().key, &TheRegistry()); }

void ThreadCleanup::Drain() {
  pthread_setspecific(TheRegistry().key, nullptr);
  for (const Registration& entry : TheRegistry().registrations) entry.clear();
}

}  // namespace bridge
