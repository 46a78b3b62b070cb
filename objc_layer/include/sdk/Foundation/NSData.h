#ifndef OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSDATA_H_
#define OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSDATA_H_

// GNUstep declares these factories as giving `id`, which has no properties. Its declarations are
// put out of the way under other names.

#import <Foundation/NSSerialization.h>

#define data __sdk_data
#define dataWithBytes __sdk_dataWithBytes
#define dataWithBytesNoCopy __sdk_dataWithBytesNoCopy
#define dataWithCapacity __sdk_dataWithCapacity
#define dataWithContentsOfFile __sdk_dataWithContentsOfFile
#define dataWithContentsOfURL __sdk_dataWithContentsOfURL
#define dataWithData __sdk_dataWithData
#define dataWithLength __sdk_dataWithLength
#include_next <Foundation/NSData.h>
#undef data
#undef dataWithBytes
#undef dataWithBytesNoCopy
#undef dataWithCapacity
#undef dataWithContentsOfFile
#undef dataWithContentsOfURL
#undef dataWithData
#undef dataWithLength

@interface NSData (Factories)
+ (instancetype)data;
+ (instancetype)dataWithBytes:(const void*)bytes length:(NSUInteger)length;
+ (instancetype)dataWithBytesNoCopy:(void*)bytes length:(NSUInteger)length;
+ (instancetype)dataWithBytesNoCopy:(void*)bytes length:(NSUInteger)length freeWhenDone:(BOOL)frees;
+ (instancetype)dataWithContentsOfFile:(NSString*)path;
+ (instancetype)dataWithContentsOfURL:(NSURL*)url;
+ (instancetype)dataWithData:(NSData*)data;
@end

@interface NSMutableData (Factories)
+ (instancetype)dataWithCapacity:(NSUInteger)capacity;
+ (instancetype)dataWithLength:(NSUInteger)length;
@end

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSDATA_H_
