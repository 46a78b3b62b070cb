#ifndef OBJC_LAYER_INCLUDE_SDK_OS_BASE_H_
#define OBJC_LAYER_INCLUDE_SDK_OS_BASE_H_

#include <os/generic_unix_base.h>  // libdispatch's part of it.

#define OS_INLINE static __inline__
#define OS_ALWAYS_INLINE __attribute__((__always_inline__))
#define OS_NOINLINE __attribute__((__noinline__))
#define OS_NORETURN __attribute__((__noreturn__))
#define OS_NOESCAPE __attribute__((__noescape__))
#define OS_OVERLOADABLE __attribute__((__overloadable__))
#define OS_NONNULL_ALL __attribute__((__nonnull__))
#define OS_USED __attribute__((__used__))

#endif  // OBJC_LAYER_INCLUDE_SDK_OS_BASE_H_
