// Options and suppressions that every binary carries, so that it behaves the same run by hand.

#include "sanitizers/suppressions.h"

// An abort or a trap gets a stack like any other crash, and macOS exits as Linux does.
#define COMMON_OPTIONS                                                \
  "handle_abort=1:handle_sigill=1:handle_sigtrap=1:abort_on_error=0:" \
  "external_symbolizer_path='" BRIDGEFUZZ_SYMBOLIZER "':"

extern "C" {

// A case frees well under a megabyte, and a campaign keeps several workers alive. V8 maps each
// page at a new random address, whose shadow would stay resident if ASan cleared it by writing.
const char* __asan_default_options() {
  return COMMON_OPTIONS "quarantine_size_mb=32:clear_shadow_mmap_threshold=4096";
}

const char* __ubsan_default_options() { return "print_stacktrace=1"; }

const char* __lsan_default_options() { return "print_suppressions=0"; }

// V8, libdispatch and Foundation are not instrumented, so TSan sees half of what they do. Without
// halt_on_error the input that raced would be lost. TSan would sleep for a second at each exit.
const char* __tsan_default_options() {
  return COMMON_OPTIONS "ignore_noninstrumented_modules=1:halt_on_error=1:atexit_sleep_ms=0";
}

const char* __lsan_default_suppressions() { return sanitizers::kLeakSuppressions; }

const char* __tsan_default_suppressions() { return sanitizers::kRaceSuppressions; }

}  // extern "C"
