#ifndef OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSSTRING_H_
#define OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSSTRING_H_

// As in NSData.h, the factories are declared again to give `instancetype`.

#import <Foundation/NSObject.h>
#import <Foundation/NSRange.h>

#define string __sdk_string
#define stringWithCString __sdk_stringWithCString
#define stringWithCharacters __sdk_stringWithCharacters
#define stringWithContentsOfFile __sdk_stringWithContentsOfFile
#define stringWithContentsOfURL __sdk_stringWithContentsOfURL
#define stringWithFormat __sdk_stringWithFormat
#define stringWithString __sdk_stringWithString
#define stringWithUTF8String __sdk_stringWithUTF8String
#include_next <Foundation/NSString.h>
#undef string
#undef stringWithCString
#undef stringWithCharacters
#undef stringWithContentsOfFile
#undef stringWithContentsOfURL
#undef stringWithFormat
#undef stringWithString
#undef stringWithUTF8String

@interface NSString (Factories)
+ (instancetype)string;
+ (instancetype)stringWithCString:(const char*)text;
+ (instancetype)stringWithCString:(const char*)text encoding:(NSStringEncoding)encoding;
+ (instancetype)stringWithCString:(const char*)text length:(NSUInteger)length;
+ (instancetype)stringWithCharacters:(const unichar*)characters length:(NSUInteger)length;
+ (instancetype)stringWithContentsOfFile:(NSString*)path;
+ (instancetype)stringWithContentsOfFile:(NSString*)path
                                encoding:(NSStringEncoding)encoding
                                   error:(NSError**)error;
+ (instancetype)stringWithContentsOfFile:(NSString*)path
                            usedEncoding:(NSStringEncoding*)encoding
                                   error:(NSError**)error;
+ (instancetype)stringWithContentsOfURL:(NSURL*)url;
+ (instancetype)stringWithContentsOfURL:(NSURL*)url
                               encoding:(NSStringEncoding)encoding
                                  error:(NSError**)error;
+ (instancetype)stringWithContentsOfURL:(NSURL*)url
                           usedEncoding:(NSStringEncoding*)encoding
                                  error:(NSError**)error;
+ (instancetype)stringWithFormat:(NSString*)format, ... NS_FORMAT_FUNCTION(1, 2);
+ (instancetype)stringWithString:(NSString*)string;
+ (instancetype)stringWithUTF8String:(const char*)text;
@end

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSSTRING_H_
