#ifndef SANITIZERS_ANNOTATIONS_H_
#define SANITIZERS_ANNOTATIONS_H_

// Tells a sanitizer what happens inside a library that it cannot see. Each use names that library.
// They compile to nothing in other builds.

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#endif
#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#endif

namespace sanitizers {

// What this thread has done so far happens before a later HandedOver() of the same token.
inline void HandOver([[maybe_unused]] const void* token) {
#if __has_feature(thread_sanitizer)
  __tsan_release(const_cast<void*>(token));
#endif
}

inline void HandedOver([[maybe_unused]] const void* token) {
#if __has_feature(thread_sanitizer)
  __tsan_acquire(const_cast<void*>(token));
#endif
}

// LSan never reports what this thread allocates while one of these lives. For the one-time set-up
// of outside code, where a suppression would have to name a whole library.
class [[maybe_unused]] IgnoreLeaks {
 public:
  IgnoreLeaks(const IgnoreLeaks&) = delete;
  IgnoreLeaks& operator=(const IgnoreLeaks&) = delete;
#if __has_feature(address_sanitizer)
  IgnoreLeaks() { __lsan_disable(); }
  ~IgnoreLeaks() { __lsan_enable(); }
#else
  IgnoreLeaks() = default;
  ~IgnoreLeaks() = default;
#endif
};

}  // namespace sanitizers

#endif  // SANITIZERS_ANNOTATIONS_H_
