#ifndef OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSBYTEORDER_H_
#define OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSBYTEORDER_H_

#include <stdint.h>

#define OSSwapInt16(value) __builtin_bswap16(value)
#define OSSwapHostToBigInt16 OSSwapInt16
#define OSSwapBigToHostInt16 OSSwapInt16
#define OSSwapHostToLittleInt16(value) ((uint16_t)(value))
#define OSSwapLittleToHostInt16(value) ((uint16_t)(value))
#define OSSwapInt32(value) __builtin_bswap32(value)
#define OSSwapHostToBigInt32 OSSwapInt32
#define OSSwapBigToHostInt32 OSSwapInt32
#define OSSwapHostToLittleInt32(value) ((uint32_t)(value))
#define OSSwapLittleToHostInt32(value) ((uint32_t)(value))
#define OSSwapInt64(value) __builtin_bswap64(value)
#define OSSwapHostToBigInt64 OSSwapInt64
#define OSSwapBigToHostInt64 OSSwapInt64
#define OSSwapHostToLittleInt64(value) ((uint64_t)(value))
#define OSSwapLittleToHostInt64(value) ((uint64_t)(value))

#endif  // OBJC_LAYER_INCLUDE_SDK_LIBKERN_OSBYTEORDER_H_
