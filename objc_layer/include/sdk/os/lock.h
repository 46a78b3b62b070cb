#ifndef OBJC_LAYER_INCLUDE_SDK_OS_LOCK_H_
#define OBJC_LAYER_INCLUDE_SDK_OS_LOCK_H_

#include <objc/objc.h>
#include <os/base.h>

typedef struct os_unfair_lock_s {
  uint32_t _os_unfair_lock_opaque;
} os_unfair_lock, *os_unfair_lock_t;

#ifdef __cplusplus
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock{})
#else
#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0})
#endif

// Taking a lock twice, or opening one that the thread does not hold, ends the process.
OBJC_EXPORT void os_unfair_lock_lock(os_unfair_lock_t lock);
OBJC_EXPORT bool os_unfair_lock_trylock(os_unfair_lock_t lock);
OBJC_EXPORT void os_unfair_lock_unlock(os_unfair_lock_t lock);
OBJC_EXPORT void os_unfair_lock_assert_owner(const os_unfair_lock* lock);
OBJC_EXPORT void os_unfair_lock_assert_not_owner(const os_unfair_lock* lock);

#endif  // OBJC_LAYER_INCLUDE_SDK_OS_LOCK_H_
