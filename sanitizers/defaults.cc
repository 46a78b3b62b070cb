// Options and suppressions that every binary carries, so that it behaves the same run by hand.

#ifndef __APPLE__
#include <link.h>
#endif

#include <cstdio>
#include <cstring>

#include "sanitizers/history.h"
#include "sanitizers/suppressions.h"

// An abort or a trap gets a stack like any other crash, and macOS exits as Linux does.
#define COMMON_OPTIONS                                                \
  "handle_abort=1:handle_sigill=1:handle_sigtrap=1:abort_on_error=0:" \
  "external_symbolizer_path='" BRIDGEFUZZ_SYMBOLIZER "':"

#ifdef __APPLE__
// libFuzzer and GoogleTest are not instrumented, and share libc++'s templates with our code. A
// vector that one of them grows keeps the bounds that our copy last told ASan of.
#define PLATFORM_ASAN_OPTIONS "detect_container_overflow=0:"
// By default TSan passes over every call of free or memset there, and not only the system's own.
#define PLATFORM_TSAN_OPTIONS "ignore_interceptors_accesses=0:ignore_noninstrumented_modules=1:"
#else
#define PLATFORM_ASAN_OPTIONS ""
// Functions of V8 and GNUstep, such as ~Locker, end by jumping to pthread_mutex_unlock. TSan takes
// that for their caller's call, after it has passed over their own call to lock.
#define PLATFORM_TSAN_OPTIONS "report_mutex_bugs=0:"
#endif

// A static V8 has no library for a rule to name, so there TSan passes over every intercepted call.
#ifdef BRIDGEFUZZ_ENGINE_BLINDS_TSAN
#define ENGINE_TSAN_OPTIONS "ignore_noninstrumented_modules=1:"
#else
#define ENGINE_TSAN_OPTIONS ""
#endif

extern "C" {

// A case frees well under a megabyte, and a campaign keeps several workers alive. V8 maps each
// page at a new random address, whose shadow would stay resident if ASan cleared it by writing.
const char* __asan_default_options() {
  return COMMON_OPTIONS PLATFORM_ASAN_OPTIONS
      "quarantine_size_mb=32:clear_shadow_mmap_threshold=4096";
}

const char* __ubsan_default_options() { return "print_stacktrace=1"; }

const char* __lsan_default_options() { return "print_suppressions=0"; }

// Without halt_on_error the input that raced would be lost. TSan would sleep for a second at each
// exit.
const char* __tsan_default_options() {
  return COMMON_OPTIONS PLATFORM_TSAN_OPTIONS ENGINE_TSAN_OPTIONS
      "halt_on_error=1:atexit_sleep_ms=0:" BRIDGEFUZZ_TSAN_HISTORY;
}

const char* __lsan_default_suppressions() { return sanitizers::kLeakSuppressions; }

#ifdef __APPLE__
const char* __tsan_default_suppressions() { return sanitizers::kRaceSuppressions; }
#else
// TSan ends the process if a rule fits two libraries, as it would the two versions of ICU. So each
// rule becomes one for every loaded library that it fits. This runs as TSan starts, when neither
// instrumented code nor the C++ library may.
[[clang::disable_sanitizer_instrumentation]] const char* __tsan_default_suppressions() {
  static char text[8192];
  constexpr char kKind[] = "called_from_lib:";
  int size = snprintf(text, sizeof(text), "%s", sanitizers::kRaceSuppressions);
  for (const link_map* library = _r_debug.r_map; library != nullptr; library = library->l_next) {
    const char* file = __builtin_strrchr(library->l_name, '/');
    for (const char* rule = sanitizers::kLibrarySuppressions; file != nullptr && *rule != 0;) {
      const char* name = rule + sizeof(kKind) - 1;
      rule = __builtin_strchr(name, '\n') + 1;
      if (strncmp(file + 1, name, rule - 1 - name) != 0) continue;
      size += snprintf(text + size, sizeof(text) - size, "%s%s\n", kKind, file);
    }
  }
  return text;
}
#endif

}  // extern "C"
