#ifndef OBJC_LAYER_INCLUDE_SDK_COREGRAPHICS_CGGEOMETRY_H_
#define OBJC_LAYER_INCLUDE_SDK_COREGRAPHICS_CGGEOMETRY_H_

// The types of geometry, which are Foundation's under other names.

#import <Foundation/Foundation.h>

typedef NSPoint CGPoint;
typedef NSSize CGSize;
typedef NSRect CGRect;

#define CGFLOAT_IS_DOUBLE 1

#define CGPointZero NSZeroPoint
#define CGSizeZero NSZeroSize
#define CGRectZero NSZeroRect
#define CGPointMake NSMakePoint
#define CGSizeMake NSMakeSize
#define CGRectMake NSMakeRect
#define CGPointEqualToPoint NSEqualPoints
#define CGSizeEqualToSize NSEqualSizes
#define CGRectEqualToRect NSEqualRects

#endif  // OBJC_LAYER_INCLUDE_SDK_COREGRAPHICS_CGGEOMETRY_H_
