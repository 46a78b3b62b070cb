#ifndef OBJC_LAYER_INCLUDE_SDK_SYS_CDEFS_H_
#define OBJC_LAYER_INCLUDE_SDK_SYS_CDEFS_H_

// Every header of the C library includes this one. So it has what any file for macOS may take for
// granted: Darwin's attributes, and the macros that Apple's compiler predefines.

#include <Availability.h>
#include <TargetConditionals.h>
#include <sdk_macros.h>

// Left to itself, libdispatch now declares its types as objects in all Objective-C.
#undef OS_OBJECT_HAVE_OBJC_SUPPORT

#include_next <sys/cdefs.h>

#define __unused __attribute__((__unused__))
#define __used __attribute__((__used__))
#define __cold __attribute__((__cold__))
#define __dead2 __attribute__((__noreturn__))
#define __pure2 __attribute__((__const__))
#define __result_use_check __attribute__((__warn_unused_result__))
#define __deprecated __attribute__((__deprecated__))
#define __deprecated_msg(text) __attribute__((__deprecated__(text)))
#define __deprecated_enum_msg(text) __deprecated_msg(text)
#define __unavailable __attribute__((__unavailable__))
#define __printflike(text, first) __attribute__((__format__(__printf__, text, first)))
#define __scanflike(text, first) __attribute__((__format__(__scanf__, text, first)))
#define __header_inline static __inline__
#define __header_always_inline static __inline__ __attribute__((__always_inline__))

#define __nullable _Nullable
#define __null_unspecified _Null_unspecified

// Apple's __nonnull qualifies a pointer. glibc's is an attribute, known by its double parentheses:
// `__nonnull((1))`. Single ones belong to a declarator, as in `id __nonnull (^block)(void)`.
#undef __nonnull
#define __nonnull _Nonnull
#define _Nonnull(...) __SDK_SECOND(__SDK_GLIBC_NONNULL __VA_ARGS__, __SDK_QUALIFIER, )(__VA_ARGS__)
#define __SDK_GLIBC_NONNULL(...) , __SDK_ATTRIBUTE
#define __SDK_ATTRIBUTE(positions) __attribute__((__nonnull__ positions))
#define __SDK_QUALIFIER(...) _Nonnull(__VA_ARGS__)

#endif  // OBJC_LAYER_INCLUDE_SDK_SYS_CDEFS_H_
