#ifndef OBJC_LAYER_INCLUDE_SDK_MACH_MACH_TIME_H_
#define OBJC_LAYER_INCLUDE_SDK_MACH_MACH_TIME_H_

// A tick is a nanosecond.

#include <objc/objc.h>

typedef int kern_return_t;
#define KERN_SUCCESS 0

typedef struct mach_timebase_info {
  uint32_t numer;
  uint32_t denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

OBJC_EXPORT kern_return_t mach_timebase_info(mach_timebase_info_t info);
OBJC_EXPORT uint64_t mach_absolute_time(void);
OBJC_EXPORT uint64_t mach_continuous_time(void);
#define mach_approximate_time mach_absolute_time

#endif  // OBJC_LAYER_INCLUDE_SDK_MACH_MACH_TIME_H_
