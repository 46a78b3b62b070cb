#ifndef OBJC_LAYER_INCLUDE_SDK_MACTYPES_H_
#define OBJC_LAYER_INCLUDE_SDK_MACTYPES_H_

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t UInt8;
typedef int8_t SInt8;
typedef uint16_t UInt16;
typedef int16_t SInt16;
typedef uint32_t UInt32;
typedef int32_t SInt32;
typedef unsigned long long UInt64;
typedef long long SInt64;
typedef float Float32;
typedef double Float64;

typedef UInt8 Byte;
typedef SInt8 SignedByte;
typedef unsigned char Boolean;
typedef UInt8 UTF8Char;
typedef UInt16 UTF16Char;
typedef UInt16 UniChar;
typedef UInt32 FourCharCode;
typedef FourCharCode OSType;
typedef UInt32 OptionBits;
typedef SInt16 OSErr;
typedef SInt32 OSStatus;

enum { noErr = 0, kNilOptions = 0 };

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

#endif  // OBJC_LAYER_INCLUDE_SDK_MACTYPES_H_
