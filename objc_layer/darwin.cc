// What Darwin's C library has and glibc may lack: unfair locks, Mach's clock, and small functions.

#include <linux/futex.h>
#include <mach/mach_time.h>
#include <os/lock.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <random>
#include <span>

#include "objc_layer/sanitizers.h"

namespace objc_layer {
namespace {

// An unfair lock holds its owner's number, and this bit while another thread may be asleep on it.
constexpr uint32_t kContended = 1U << 31U;

uint32_t OwnNumber() {
  thread_local const uint32_t number = syscall(SYS_gettid);
  return number;
}

std::atomic_ref<uint32_t> WordOf(const os_unfair_lock* lock) {
  return std::atomic_ref(const_cast<uint32_t&>(lock->_os_unfair_lock_opaque));
}

void RequireHeld(const os_unfair_lock* lock, bool held, const char* function) {
  if (((WordOf(lock).load() & ~kContended) == OwnNumber()) == held) return;
  std::fprintf(stderr, "%s: this thread %s the lock\n", function,
               held ? "does not hold" : "already holds");
  std::abort();
}

bool TryTake(os_unfair_lock_t lock, uint32_t mark) {
  uint32_t open = 0;
  if (!WordOf(lock).compare_exchange_strong(open, OwnNumber() | mark)) return false;
  Acquired(lock);
  return true;
}

uint64_t Nanoseconds(clockid_t clock) {
  timespec now = {};
  clock_gettime(clock, &now);
  return now.tv_sec * uint64_t{1'000'000'000} + now.tv_nsec;
}

std::span<char> StackOf(pthread_t thread) {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  pthread_getattr_np(thread, &attributes);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<char*>(lowest), size};
}

std::random_device& RandomDevice() {
  thread_local std::random_device device;
  return device;
}

}  // namespace
}  // namespace objc_layer

bool os_unfair_lock_trylock(os_unfair_lock_t lock) { return objc_layer::TryTake(lock, 0); }

void os_unfair_lock_lock(os_unfair_lock_t lock) {
  using objc_layer::kContended;
  objc_layer::RequireHeld(lock, false, __func__);
  // A thread that has slept cannot know that it was the last to.
  for (uint32_t mark = 0; !objc_layer::TryTake(lock, mark); mark = kContended) {
    uint32_t seen = objc_layer::WordOf(lock).load();
    if (seen != 0 && objc_layer::WordOf(lock).compare_exchange_strong(seen, seen | kContended)) {
      syscall(SYS_futex, lock, FUTEX_WAIT_PRIVATE, seen | kContended, nullptr);
    }
  }
}

void os_unfair_lock_unlock(os_unfair_lock_t lock) {
  objc_layer::RequireHeld(lock, true, __func__);
  objc_layer::Releasing(lock);
  if ((objc_layer::WordOf(lock).exchange(0) & objc_layer::kContended) != 0) {
    syscall(SYS_futex, lock, FUTEX_WAKE_PRIVATE, 1);
  }
}

void os_unfair_lock_assert_owner(const os_unfair_lock* lock) {
  objc_layer::RequireHeld(lock, true, __func__);
}

void os_unfair_lock_assert_not_owner(const os_unfair_lock* lock) {
  objc_layer::RequireHeld(lock, false, __func__);
}

kern_return_t mach_timebase_info(mach_timebase_info_t info) {
  *info = {.numer = 1, .denom = 1};
  return KERN_SUCCESS;
}

// libdispatch counts its times on the same clock.
uint64_t mach_absolute_time() { return objc_layer::Nanoseconds(CLOCK_MONOTONIC); }

uint64_t mach_continuous_time() { return objc_layer::Nanoseconds(CLOCK_BOOTTIME); }

int pthread_main_np() { return syscall(SYS_gettid) == getpid() ? 1 : 0; }

void* pthread_get_stackaddr_np(pthread_t thread) {
  return std::to_address(objc_layer::StackOf(thread).end());
}

size_t pthread_get_stacksize_np(pthread_t thread) { return objc_layer::StackOf(thread).size(); }

// Linux names a thread's clock by the complement of its number, above three bits of flags.
mach_port_t pthread_mach_thread_np(pthread_t thread) {
  clockid_t clock = 0;
  return pthread_getcpuclockid(thread, &clock) == 0 ? static_cast<unsigned>(~clock) >> 3U : 0;
}

int pthread_threadid_np(pthread_t thread, uint64_t* number) {
  *number = pthread_mach_thread_np(thread == 0 ? pthread_self() : thread);
  return *number == 0 ? ESRCH : 0;
}

uint32_t arc4random() noexcept { return objc_layer::RandomDevice()(); }

uint32_t arc4random_uniform(uint32_t limit) noexcept {
  if (limit == 0) return 0;
  return std::uniform_int_distribution<uint32_t>(0, limit - 1)(objc_layer::RandomDevice());
}

void arc4random_buf(void* bytes, size_t size) noexcept {
  std::generate_n(static_cast<unsigned char*>(bytes), size, arc4random);
}

const char* getprogname() { return program_invocation_short_name; }

size_t strlcpy(char* to, const char* from, size_t capacity) noexcept {
  return std::snprintf(to, capacity, "%s", from);
}

size_t strlcat(char* to, const char* from, size_t capacity) noexcept {
  const size_t used = strnlen(to, capacity);
  return used + strlcpy(to + used, from, capacity - used);
}
