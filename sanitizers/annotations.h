#ifndef SANITIZERS_ANNOTATIONS_H_
#define SANITIZERS_ANNOTATIONS_H_

// Tells TSan of a real hand-over that happens inside a library it cannot see. Each use names that
// library. They compile to nothing in other builds.

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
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

}  // namespace sanitizers

#endif  // SANITIZERS_ANNOTATIONS_H_
