#ifndef SANITIZERS_ANNOTATIONS_H_
#define SANITIZERS_ANNOTATIONS_H_

// Tells a sanitizer what happens inside a library that it cannot see. Each use names that library.
// They compile to nothing in other builds.

#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>

// TSan's runtime has these, and none of its headers.
extern "C" {
void AnnotateIgnoreSyncBegin(const char* file, int line);
void AnnotateIgnoreSyncEnd(const char* file, int line);
void AnnotateIgnoreWritesBegin(const char* file, int line);  // And reads.
void AnnotateIgnoreWritesEnd(const char* file, int line);
}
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

// Foundation is not instrumented, so this reads an object before it is passed there: ASan then
// reports one that has been freed.
inline void CheckAlive(const void* object) { (void)*static_cast<const volatile char*>(object); }

// TSan sees neither the locks nor the memory that this thread uses while one of these lives. It is
// for the harness's scheduler and ledgers alone: their locks would order the bridge's threads, and
// so hide its races.
class [[maybe_unused]] Unseen {
 public:
  Unseen(const Unseen&) = delete;
  Unseen& operator=(const Unseen&) = delete;
#if __has_feature(thread_sanitizer)
  Unseen() {
    AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
    AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
  ~Unseen() {
    AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  }
#else
  Unseen() = default;
  ~Unseen() = default;
#endif
};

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
