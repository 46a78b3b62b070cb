// Methods that are forwarded on purpose, and the signatures of invocations.

#include "objc_layer/tests/support.h"

@interface Scaler : NSObject
@end

@implementation Scaler
- (double)scale:(double)value by:(int)factor {
  return value * factor;
}
+ (int)call:(int (^)(int))block with:(int)argument {
  return block(argument);
}
@end

// It negates what its superclass would give.
@interface NegatingScaler : Scaler
@end

@implementation NegatingScaler
- (void)forwardInvocation:(NSInvocation*)invocation {
  EXPECT_EQ([invocation selector], sel_registerName("scale:by:"));
  double value = 0;
  int factor = 0;
  [invocation getArgument:&value atIndex:2];
  [invocation getArgument:&factor atIndex:3];
  double result = -[super scale:value by:factor];
  [invocation setReturnValue:&result];
}
@end

// It has no signature to offer, and takes no invocation.
@interface Redirector : NSProxy
@property(assign) id target;
@end

@implementation Redirector
- (id)forwardingTargetForSelector:(SEL)__attribute__((unused)) selector {
  return _target;
}
@end

namespace {

TEST(Forwarding, AsksAProxyForItsTarget) {
  @autoreleasepool {
    Redirector* proxy = [[Redirector alloc] autorelease];
    proxy.target = [[Scaler new] autorelease];
    EXPECT_EQ([static_cast<id>(proxy) scale:1.5 by:3], 4.5);
    proxy.target = [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)];
    EXPECT_EQ([static_cast<id>(proxy) rectValue].size.height, 4);
  }
}

TEST(Invocations, TakeTheSignatureOfABlock) {
  @autoreleasepool {
    NSMethodSignature* signature =
        [NSMethodSignature signatureWithObjCTypes:R"(@"NSArray"20@?0@?<v@?@"NSError">8i16)"];
    ASSERT_EQ([signature numberOfArguments], 3U);
    EXPECT_EQ(*[signature getArgumentTypeAtIndex:2], 'i');
  }
}

TEST(Forwarding, CanStandInForAMethod) {
  @autoreleasepool {
    const SEL selector = @selector(scale:by:);
    class_addMethod([NegatingScaler class], selector,
                    reinterpret_cast<IMP>(reinterpret_cast<void*>(_objc_msgForward)),
                    method_getTypeEncoding(class_getInstanceMethod([Scaler class], selector)));
    EXPECT_EQ([[[NegatingScaler new] autorelease] scale:1.5 by:3], -4.5);
  }
}

TEST(Invocations, TakeABlockAsOneArgument) {
  @autoreleasepool {
    NSMethodSignature* signature = [Scaler methodSignatureForSelector:@selector(call:with:)];
    ASSERT_EQ([signature numberOfArguments], 4U);
    EXPECT_EQ(std::string([signature getArgumentTypeAtIndex:2]).substr(0, 2), "@?");

    int (^twice)(int) = ^(int number) {
      return 2 * number;
    };
    int number = 21;
    NSInvocation* invocation = [NSInvocation invocationWithMethodSignature:signature];
    [invocation setSelector:@selector(call:with:)];
    [invocation setArgument:static_cast<void*>(&twice) atIndex:2];
    [invocation setArgument:&number atIndex:3];
    [invocation invokeWithTarget:[Scaler class]];
    [invocation getReturnValue:&number];
    EXPECT_EQ(number, 42);
  }
}

#ifndef __APPLE__  // Foundation does not promise this.
TEST(Invocations, HaveSignaturesThatOutliveThePool) {
  id weak = nil;
  @autoreleasepool {
    objc_storeWeak(&weak, [Scaler instanceMethodSignatureForSelector:@selector(scale:by:)]);
  }
  @autoreleasepool {
    EXPECT_EQ([objc_loadWeak(&weak) numberOfArguments], 4U);
  }
  objc_storeWeak(&weak, nil);
}
#endif

}  // namespace
