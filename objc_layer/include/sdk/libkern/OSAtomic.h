#ifndef OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSATOMIC_H_
#define OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSATOMIC_H_

// These are compiled into their caller, where TSan sees them. Those without a barrier give order
// too, as they do under TSan on macOS, which cannot tell the two kinds apart.

#include <os/base.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

// A frame of one of these would only hide the caller's line.
#define __SDK_ATOMIC static __inline__ __attribute__((__always_inline__, __nodebug__))

#define __SDK_UPDATE(name, Type, builtin)                      \
  __SDK_ATOMIC Type name(Type operand, volatile Type* value) { \
    return builtin(value, operand, __ATOMIC_SEQ_CST);          \
  }
#define __SDK_STEP(name, Type, step)                          \
  __SDK_ATOMIC Type name(volatile Type* value) {              \
    return __atomic_add_fetch(value, step, __ATOMIC_SEQ_CST); \
  }
#define __SDK_SWAP(name, Type, ...)                                           \
  __SDK_ATOMIC bool name(Type expected, Type desired, Type volatile* value) { \
    return __sync_bool_compare_and_swap(value, expected, desired);            \
  }
// Bit 0 is the highest of the first byte.
#define __SDK_BIT(name, builtin, sign)                                                          \
  __SDK_ATOMIC bool name(uint32_t bit, volatile void* bytes) {                                  \
    const int mask = 0x80 >> (bit % 8);                                                         \
    return (builtin((volatile uint8_t*)bytes + bit / 8, (uint8_t)sign mask, __ATOMIC_SEQ_CST) & \
            mask) != 0;                                                                         \
  }
#define __SDK_BOTH(define, name, ...) \
  define(OSAtomic##name, __VA_ARGS__) define(OSAtomic##name##Barrier, __VA_ARGS__)

// clang-format off
__SDK_BOTH(__SDK_UPDATE, Add32, int32_t, __atomic_add_fetch)
__SDK_BOTH(__SDK_UPDATE, Add64, int64_t, __atomic_add_fetch)
__SDK_BOTH(__SDK_UPDATE, And32, uint32_t, __atomic_and_fetch)
__SDK_BOTH(__SDK_UPDATE, And32Orig, uint32_t, __atomic_fetch_and)
__SDK_BOTH(__SDK_UPDATE, Or32, uint32_t, __atomic_or_fetch)
__SDK_BOTH(__SDK_UPDATE, Or32Orig, uint32_t, __atomic_fetch_or)
__SDK_BOTH(__SDK_UPDATE, Xor32, uint32_t, __atomic_xor_fetch)
__SDK_BOTH(__SDK_UPDATE, Xor32Orig, uint32_t, __atomic_fetch_xor)
__SDK_BOTH(__SDK_STEP, Increment32, int32_t, 1)
__SDK_BOTH(__SDK_STEP, Increment64, int64_t, 1)
__SDK_BOTH(__SDK_STEP, Decrement32, int32_t, -1)
__SDK_BOTH(__SDK_STEP, Decrement64, int64_t, -1)
__SDK_BOTH(__SDK_SWAP, CompareAndSwap32, int32_t, )
__SDK_BOTH(__SDK_SWAP, CompareAndSwap64, int64_t, )
__SDK_BOTH(__SDK_SWAP, CompareAndSwapInt, int, )
__SDK_BOTH(__SDK_SWAP, CompareAndSwapLong, long, )
__SDK_BOTH(__SDK_SWAP, CompareAndSwapPtr, void*, )
__SDK_BOTH(__SDK_BIT, TestAndSet, __atomic_fetch_or, +)
__SDK_BOTH(__SDK_BIT, TestAndClear, __atomic_fetch_and, ~)
// clang-format on

__SDK_ATOMIC void OSMemoryBarrier(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0

__SDK_ATOMIC bool OSSpinLockTry(volatile OSSpinLock* lock) {
  OSSpinLock open = 0;
  return __atomic_compare_exchange_n(lock, &open, 1, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}
__SDK_ATOMIC void OSSpinLockLock(volatile OSSpinLock* lock) {
  while (!OSSpinLockTry(lock)) sched_yield();
}
__SDK_ATOMIC void OSSpinLockUnlock(volatile OSSpinLock* lock) {
  __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
}

#endif  // OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSATOMIC_H_
