#ifndef OBJC_LAYER_INCLUDE_SDK_FOUNDATION_FOUNDATION_H_
#define OBJC_LAYER_INCLUDE_SDK_FOUNDATION_FOUNDATION_H_

// GNUstep's Foundation, declared as Apple's is.

// clang-format off
#import <Foundation/NSObject.h>
#import <Foundation/NSArray.h>
#import <Foundation/NSDecimal.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSPointerFunctions.h>
#import <Foundation/NSString.h>

// These headers declare their factories as giving `id`, which has no properties, so that
// `[NSIndexSet indexSet].count` would not compile. Each must find those that it includes read.
@class NSCalendar, NSError, NSIndexPath, NSMutableCharacterSet, NSMutableIndexSet,
    NSPointerArray, NSScanner;
#define id __kindof __SDK_CLASS*
#define __SDK_CLASS NSMutableCharacterSet
#import <Foundation/NSCharacterSet.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSError
#import <Foundation/NSError.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSIndexPath
#import <Foundation/NSIndexPath.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSMutableIndexSet
#import <Foundation/NSIndexSet.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSPointerArray
#import <Foundation/NSPointerArray.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSScanner
#import <Foundation/NSScanner.h>
#undef __SDK_CLASS
#define __SDK_CLASS NSCalendar
#import <Foundation/NSCalendar.h>
#undef __SDK_CLASS
#undef id

// It gives whole seconds. Additions.h declares it again.
#define systemUptime __sdk_systemUptime
#import <Foundation/NSProcessInfo.h>
#undef systemUptime

#include_next <Foundation/Foundation.h>
#import <Foundation/NSByteCountFormatter.h>
#import <Foundation/NSPort.h>
#import <Foundation/NSPropertyList.h>

#import <CoreGraphics/CGGeometry.h>
#import <Foundation/Additions.h>
// clang-format on

// Libraries define these themselves.
#undef ALog
#undef DLog

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_FOUNDATION_H_
