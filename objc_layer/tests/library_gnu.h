#ifndef OBJC_LAYER_TESTS_LIBRARY_GNU_H_
#define OBJC_LAYER_TESTS_LIBRARY_GNU_H_

// library_gnu.m is plain Objective-C with ARC, written as a library for Apple's platforms would be.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

// NOLINTNEXTLINE(modernize-use-using): plain Objective-C has no `using`.
typedef NS_OPTIONS(NSUInteger, LibraryFlags) { kLibraryQuiet = 1 } NS_SWIFT_NAME(Flags);

API_AVAILABLE(macos(10.12), ios(10.0))
NS_SWIFT_SENDABLE
@interface LibraryOperation : NSOperation
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithFlags:(LibraryFlags)flags NS_DESIGNATED_INITIALIZER;
+ (nullable id)thrownBy:(void(NS_NOESCAPE ^)(void))block;
- (int)countUnderEachLock;
@end

NS_ASSUME_NONNULL_END

#endif  // OBJC_LAYER_TESTS_LIBRARY_GNU_H_
