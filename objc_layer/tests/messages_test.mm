// Messages, exceptions and changes to classes.

#include <exception>
#include <stdexcept>

#include "objc_layer/tests/support.h"

struct Large {
  long values[5];
};
struct Pair {
  double first;
  double second;
};

@protocol Inner
- (int)needed;
@end

@protocol Outer <Inner>
@optional
- (double)wanted:(int)count;
@end

@interface Base : NSObject
@property(copy, getter=theName) NSString* name;
@end

@implementation Base
// More arguments of each kind than there are registers.
// clang-format off
- (double)sum:(int)a :(int)b :(int)c :(int)d :(int)e :(int)f :(int)g :(Pair)h :(Pair)i :(Pair)j :(Pair)k :(double)l {
  // clang-format on
  return a + b + c + d + e + f + g + h.first + h.second + i.first + i.second + j.first + j.second +
         k.first + k.second + l;
}
- (Large)large:(long)last {
  return {{1, 2, 3, 4, last}};
}
- (Pair)pair {
  return {1, 2};
}
- (long double)wide {
  return 2.5L;
}
- (int)number {
  return 1;
}
- (int)other {
  return 2;
}
+ (int)number {
  return 3;
}
@end

@interface Derived : Base
@end

@implementation Derived
- (Large)large:(long)last {
  return [super large:last + 1];
}
@end

@interface Forwarder : NSProxy
@property(assign) id target;
@end

@implementation Forwarder
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
  return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation*)invocation {
  [invocation invokeWithTarget:_target];
}
@end

namespace {

template <typename Function>
Function* As(void (*sender)()) {
  return reinterpret_cast<Function*>(sender);
}

template <int kResult>
IMP Returning() {
  return reinterpret_cast<IMP>(reinterpret_cast<void*>(+[](id, SEL) { return kResult; }));
}

class Messages : public testing::Test {
 protected:
  ~Messages() override { [pool_ drain]; }

  NSAutoreleasePool* const pool_ = [NSAutoreleasePool new];
  Base* const base_ = [[Base new] autorelease];
  Derived* const derived_ = [[Derived new] autorelease];
};

TEST_F(Messages, KeepEveryArgumentAndResult) {
  const Pair pair = {0.5, 0.25};
  // clang-format off
  EXPECT_EQ(([derived_ sum:1 :2 :3 :4 :5 :6 :7 :pair :pair :pair :pair :100]), 131);
  // clang-format on
  EXPECT_EQ([derived_ large:7].values[4], 8);
  EXPECT_EQ([derived_ pair].second, 2);
  EXPECT_EQ([derived_ wide], 2.5L);
  EXPECT_STREQ(([[NSString stringWithFormat:@"%d %.1f", 1, 2.5] UTF8String]), "1 2.5");
}

TEST_F(Messages, ToNilGiveZero) {
  EXPECT_EQ((As<long(id, SEL, long)>(objc_msgSend)(nil, @selector(number), 5)), 0);
  const Pair pair = As<Pair(id, SEL, double, double)>(objc_msgSend)(nil, @selector(pair), 1, 2);
  EXPECT_EQ(pair.first, 0);
  EXPECT_EQ(pair.second, 0);
  Base* nobody = nil;
  EXPECT_EQ([nobody large:1].values[4], 0);
  EXPECT_EQ([nobody wide], 0);
}

TEST_F(Messages, ToSuperStartAtTheGivenClass) {
  objc_super target = {.receiver = derived_, .super_class = [Base class]};
#ifdef __x86_64__
  const auto send_large = As<Large(objc_super*, SEL, long)>(objc_msgSendSuper_stret);
#else
  const auto send_large = As<Large(objc_super*, SEL, long)>(objc_msgSendSuper);
#endif
  EXPECT_EQ(send_large(&target, @selector(large:), 7).values[4], 7);
  EXPECT_EQ((As<id(objc_super*, SEL)>(objc_msgSendSuper)(&target, @selector(self))), derived_);
}

TEST_F(Messages, AreForwardedOrRaise) {
  Forwarder* proxy = [[Forwarder alloc] autorelease];
  proxy.target = base_;
  EXPECT_EQ([(id)proxy other], 2);
  @try {
    [(id)base_ wanted:1];
    ADD_FAILURE();
  } @catch (NSException* exception) {
    EXPECT_TRUE([[exception name] isEqual:NSInvalidArgumentException]);
  }
}

TEST_F(Messages, FindAChangedMethodInSubclassesThatAreInUse) {
  EXPECT_EQ([derived_ number] + [Derived number], 4);
  Method number = class_getInstanceMethod([Base class], @selector(number));
  Method other = class_getInstanceMethod([Base class], @selector(other));
  method_exchangeImplementations(number, other);
  EXPECT_EQ([derived_ number], 2);
  method_exchangeImplementations(number, other);

  Method of_class = class_getClassMethod([Base class], @selector(number));
  const IMP original = method_setImplementation(of_class, Returning<9>());
  EXPECT_EQ([Derived number], 9);
  method_setImplementation(of_class, original);
}

TEST_F(Messages, ReplacingAnInheritedMethodLeavesTheSuperclassAlone) {
  const Class cls = objc_allocateClassPair([Base class], "Replacing", 0);
  EXPECT_EQ(class_replaceMethod(cls, @selector(other), Returning<5>(), "i@:"), nullptr);
  EXPECT_EQ(class_replaceMethod(cls, @selector(other), Returning<6>(), "i@:"), Returning<5>());
  objc_registerClassPair(cls);
  Base* object = [[cls new] autorelease];
  EXPECT_EQ(class_replaceMethod(cls, @selector(number), Returning<7>(), "i@:"), nullptr);
  EXPECT_EQ(class_replaceMethod(cls, @selector(number), Returning<8>(), "i@:"), Returning<7>());
  EXPECT_EQ([object other] * 10 + [object number], 68);
  EXPECT_EQ([base_ other] * 10 + [base_ number], 21);
}

TEST_F(Messages, AClassMethodCanBeAddedToACompiledClass) {
  const SEL added = sel_registerName("added");
  const Class metaclass = object_getClass([Base class]);
  ASSERT_TRUE(class_addMethod(metaclass, added, Returning<3>(), "i@:"));
  ASSERT_NE(class_getClassMethod([Derived class], added), nullptr);
  EXPECT_EQ(class_getMethodImplementation(metaclass, added), Returning<3>());
}

TEST_F(Messages, AProtocolThatNoCompiledClassAdoptsIsWhole) {
  const Class cls = objc_allocateClassPair([NSObject class], "Adopting", 0);
  EXPECT_TRUE(class_addProtocol(cls, @protocol(Outer)));
  objc_registerClassPair(cls);
  EXPECT_TRUE([cls conformsToProtocol:@protocol(Inner)]);

  Protocol* outer = objc_getProtocol("Outer");
  EXPECT_STREQ(protocol_getMethodDescription(outer, @selector(wanted:), NO, YES).types,
               "d20@0:8i16");
  EXPECT_EQ(protocol_getMethodDescription(outer, @selector(wanted:), YES, YES).types, nullptr);
  EXPECT_STREQ(protocol_getMethodDescription(outer, @selector(needed), YES, YES).types, "i16@0:8");
  unsigned count = 0;
  objc_method_description* optional = protocol_copyMethodDescriptionList(outer, NO, YES, &count);
  ASSERT_EQ(count, 1U);
  EXPECT_STREQ(sel_getName(optional->name), "wanted:");
  free(optional);
}

TEST_F(Messages, PropertiesAreRecorded) {
  unsigned count = 0;
  objc_property_t* properties = class_copyPropertyList([Base class], &count);
  ASSERT_EQ(count, 1U);
  EXPECT_EQ(class_getProperty([Derived class], "name"), properties[0]);
  EXPECT_STREQ(property_getName(properties[0]), "name");
  char* getter = property_copyAttributeValue(properties[0], "G");
  EXPECT_STREQ(getter, "theName");
  EXPECT_EQ(property_copyAttributeValue(properties[0], "R"), nullptr);
  EXPECT_EQ(class_copyPropertyList([Derived class], &count), nullptr);
  free(getter);
  free(properties);
}

using Exceptions = Messages;

struct Cleanup {
  ~Cleanup() { Note("cleanup"); }
};

[[gnu::noinline]] void Raise() {
  const Cleanup cleanup;
  [[NSArray array] objectAtIndex:1];
}

[[gnu::noinline]] void Throw() {
  const Cleanup cleanup;
  throw std::runtime_error("thrown");
}

[[gnu::noinline]] void WithFinally(void (*body)()) {
  @try {
    body();
  } @finally {
    Note("finally");
  }
}

TEST_F(Exceptions, AreCaughtByClassAfterCleanupsAndFinally) {
  @try {
    @try {
      WithFinally(Raise);
    } @catch (NSString*) {
      Note("wrong-class");
    }
  } @catch (NSException* exception) {
    Note([[exception name] UTF8String]);
  }
  EXPECT_EQ(TakeEvents(), "cleanup finally NSRangeException");
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

TEST_F(Exceptions, OfCxxPassThroughObjectiveCHandlers) {
  try {
    @try {
      WithFinally(Throw);
    } @catch (id) {
      Note("wrong-kind");
    }
  } catch (const std::runtime_error& error) {
    Note(error.what());
  }
  EXPECT_EQ(TakeEvents(), "cleanup finally thrown");
  EXPECT_EQ(std::uncaught_exceptions(), 0);
}

TEST_F(Exceptions, CanBeCaughtByCxxAndThrownAgain) {
  @try {
    try {
      @try {
        @throw base_;
      } @catch (Base*) {
        @throw;
      }
    } catch (const std::exception&) {
      Note("wrong-kind");
    } catch (...) {
      Note("any");
      throw;
    }
  } @catch (id object) {
    Note(object == base_ ? "same" : "other");
  }
  EXPECT_EQ(TakeEvents(), "any same");
}

}  // namespace
