#ifndef OBJC_LAYER_SANITIZERS_H_
#define OBJC_LAYER_SANITIZERS_H_

// What the layer, which is not instrumented, tells whichever sanitizer the program has.

#include <cstdint>
#include <mutex>

// Each is null without its sanitizer.
extern "C" {
[[gnu::weak]] void __tsan_acquire(void* address);
[[gnu::weak]] void __tsan_release(void* address);
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();
}

namespace objc_layer {

// What a thread did before Releasing(x) is ordered before what another does after Acquired(x).
inline void Releasing(const void* address) {
  if (__tsan_release != nullptr) __tsan_release(const_cast<void*>(address));
}
inline void Acquired(const void* address) {
  if (__tsan_acquire != nullptr) __tsan_acquire(const_cast<void*>(address));
}

// A lock that TSan takes order from, as it does from those inside Apple's Foundation.
class OrderingMutex {
 public:
  void lock() {
    mutex_.lock();
    Acquired(this);
  }
  void unlock() {
    Releasing(this);
    mutex_.unlock();
  }

 private:
  std::recursive_mutex mutex_;
};

// A pointer that owns nothing, and so must not keep LSan from reporting its target as a leak.
class Hidden {
 public:
  explicit Hidden(const void* pointer) : negated_(-reinterpret_cast<uintptr_t>(pointer)) {}
#ifdef __OBJC__
  explicit Hidden(__unsafe_unretained id object) : Hidden((__bridge const void*)object) {}
#endif

  void* get() const {
    return reinterpret_cast<void*>(-negated_);  // NOLINT(performance-no-int-to-ptr)
  }
  friend auto operator<=>(const Hidden&, const Hidden&) = default;

 private:
  uintptr_t negated_;
};

// While it lives, nothing that its thread allocates can be a leak. No user's code may run
// meanwhile.
class LeakExemption {
 public:
  LeakExemption() {
    if (__lsan_disable != nullptr) __lsan_disable();
  }
  LeakExemption(const LeakExemption&) = delete;
  LeakExemption& operator=(const LeakExemption&) = delete;
  ~LeakExemption() {
    if (__lsan_enable != nullptr) __lsan_enable();
  }
};

}  // namespace objc_layer

#endif  // OBJC_LAYER_SANITIZERS_H_
