#ifndef OBJC_LAYER_SANITIZERS_H_
#define OBJC_LAYER_SANITIZERS_H_

// What the layer, which is not instrumented, tells whichever sanitizer the program has.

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
