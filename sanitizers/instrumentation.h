#ifndef SANITIZERS_INSTRUMENTATION_H_
#define SANITIZERS_INSTRUMENTATION_H_

#include <sys/resource.h>

#include <cstdint>
#include <string_view>

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#include <sanitizer/allocator_interface.h>
#include <sanitizer/common_interface_defs.h>
#include <sanitizer/lsan_interface.h>
#endif

namespace sanitizers {

// What the compiler really instrumented this file with.
#if __has_feature(address_sanitizer)
inline constexpr std::string_view kSanitizer = "asan";
#elif __has_feature(thread_sanitizer)
inline constexpr std::string_view kSanitizer = "tsan";
#else
inline constexpr std::string_view kSanitizer = "none";
#endif

// Has LSan look now, and print what it finds. False where there is no LSan.
inline bool ReportLeaks() {
#if __has_feature(address_sanitizer) && !defined(__APPLE__)
  return __lsan_do_recoverable_leak_check() != 0;
#else
  return false;
#endif
}

// `callback` runs after a sanitizer's report, before the process ends.
inline void OnSanitizerDeath([[maybe_unused]] void (*callback)()) {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  __sanitizer_set_death_callback(callback);
#endif
}

// What malloc has handed out and not got back. 0 without a sanitizer.
inline uint64_t AllocatedBytes() {
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
  return __sanitizer_get_current_allocated_bytes();
#else
  return 0;
#endif
}

inline uint64_t PeakResidentBytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return usage.ru_maxrss;
#else
  return uint64_t{1024} * usage.ru_maxrss;
#endif
}

}  // namespace sanitizers

#endif  // SANITIZERS_INSTRUMENTATION_H_
