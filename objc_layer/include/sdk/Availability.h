#ifndef OBJC_LAYER_INCLUDE_SDK_AVAILABILITY_H_
#define OBJC_LAYER_INCLUDE_SDK_AVAILABILITY_H_

// The numbers of Apple's releases. Sources see the SDK of macOS 13, and that as their target.

#include <AvailabilityMacros.h>
#include <os/availability.h>

#define __MAC_OS_X_VERSION_MIN_REQUIRED MAC_OS_X_VERSION_MIN_REQUIRED
#define __MAC_OS_X_VERSION_MAX_ALLOWED MAC_OS_X_VERSION_MAX_ALLOWED

#define __MAC_10_4 1040
#define __MAC_10_5 1050
#define __MAC_10_6 1060
#define __MAC_10_7 1070
#define __MAC_10_8 1080
#define __MAC_10_9 1090
#define __MAC_10_10 101000
#define __MAC_10_11 101100
#define __MAC_10_12 101200
#define __MAC_10_13 101300
#define __MAC_10_14 101400
#define __MAC_10_15 101500
#define __MAC_10_16 101600
#define __MAC_11_0 110000
#define __MAC_12_0 120000
#define __MAC_13_0 130000
#define __MAC_14_0 140000
#define __MAC_15_0 150000
#define __MAC_26_0 260000

#define __IPHONE_4_0 40000
#define __IPHONE_5_0 50000
#define __IPHONE_6_0 60000
#define __IPHONE_7_0 70000
#define __IPHONE_8_0 80000
#define __IPHONE_9_0 90000
#define __IPHONE_10_0 100000
#define __IPHONE_11_0 110000
#define __IPHONE_12_0 120000
#define __IPHONE_13_0 130000
#define __IPHONE_14_0 140000
#define __IPHONE_15_0 150000
#define __IPHONE_16_0 160000
#define __IPHONE_17_0 170000
#define __IPHONE_18_0 180000
#define __IPHONE_26_0 260000

#define __TVOS_9_0 90000
#define __TVOS_10_0 100000
#define __TVOS_11_0 110000
#define __TVOS_12_0 120000
#define __TVOS_13_0 130000
#define __WATCHOS_2_0 20000
#define __WATCHOS_3_0 30000
#define __WATCHOS_4_0 40000
#define __WATCHOS_5_0 50000
#define __WATCHOS_6_0 60000

#define __API_AVAILABLE API_AVAILABLE
#define __API_DEPRECATED API_DEPRECATED
#define __API_DEPRECATED_WITH_REPLACEMENT API_DEPRECATED_WITH_REPLACEMENT
#define __API_UNAVAILABLE API_UNAVAILABLE

#define __OSX_UNAVAILABLE API_UNAVAILABLE(macos)
#define __IOS_UNAVAILABLE API_UNAVAILABLE(ios)
#define __TVOS_UNAVAILABLE API_UNAVAILABLE(tvos)
#define __WATCHOS_UNAVAILABLE API_UNAVAILABLE(watchos)
#define __IOS_PROHIBITED __IOS_UNAVAILABLE
#define __TVOS_PROHIBITED __TVOS_UNAVAILABLE
#define __WATCHOS_PROHIBITED __WATCHOS_UNAVAILABLE
#define __SWIFT_UNAVAILABLE __attribute__((availability(swift, unavailable)))
#define __SWIFT_UNAVAILABLE_MSG(text) \
  __attribute__((availability(swift, unavailable, message = text)))

#define __OSX_AVAILABLE(version) API_AVAILABLE(macos(version))
#define __IOS_AVAILABLE(version) API_AVAILABLE(ios(version))
#define __TVOS_AVAILABLE(version) API_AVAILABLE(tvos(version))
#define __WATCHOS_AVAILABLE(version) API_AVAILABLE(watchos(version))
#define __OSX_DEPRECATED(first, last, text) API_DEPRECATED(text, macos(first, last))
#define __IOS_DEPRECATED(first, last, text) API_DEPRECATED(text, ios(first, last))
#define __TVOS_DEPRECATED(first, last, text) API_DEPRECATED(text, tvos(first, last))
#define __WATCHOS_DEPRECATED(first, last, text) API_DEPRECATED(text, watchos(first, last))

// These take the numbers above, which no attribute accepts.
#define __OSX_AVAILABLE_STARTING(...)
#define __OSX_AVAILABLE_BUT_DEPRECATED(...)
#define __OSX_AVAILABLE_BUT_DEPRECATED_MSG(...)

#endif  // OBJC_LAYER_INCLUDE_SDK_AVAILABILITY_H_
