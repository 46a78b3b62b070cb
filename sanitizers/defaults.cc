// Options and suppressions that every binary carries, so that it behaves the same run by hand.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the sanitizers' names.
extern "C" {

const char* __asan_default_options() { return "handle_abort=1:handle_sigill=1:handle_sigtrap=1"; }

const char* __ubsan_default_options() { return "print_stacktrace=1"; }

const char* __lsan_default_options() { return "print_suppressions=0"; }

// V8, libdispatch and Foundation are not instrumented, so TSan sees half of what they do. Without
// halt_on_error the input that raced would be lost.
const char* __tsan_default_options() { return "ignore_noninstrumented_modules=1:halt_on_error=1"; }

// GCC's libobjc never frees its class, selector and dispatch tables.
const char* __lsan_default_suppressions() {
  return "leak:objc_malloc\n"
         "leak:objc_calloc\n";
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
