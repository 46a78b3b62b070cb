// Objective-C as people write it, under ARC.

#include <dispatch/dispatch.h>

#include <cstdint>

#include "objc_layer/tests/support.h"

@interface Owner : Witness
@property(nonatomic, weak) id delegate;
@property(strong) id child;
@property(copy) NSString* title;
@property(nonatomic, copy) int (^callback)(void);
@property(nonatomic, strong) dispatch_queue_t queue;
@property NSRange range;
@end

@implementation Owner {
 @public
  char first_;
  alignas(16) int aligned_;
  char last_;
}
@end

// The compiler puts its ivar into what it takes for padding, and cannot see where that begins.
@interface Padded : NSObject {
  char seen_;
}
@end
@interface InPadding : Padded {
 @public
  char own_;
}
@end
@implementation InPadding
@end
@implementation Padded {
 @public
  char hidden_;
}
@end

namespace {

TEST(Arc, AnOwnerReleasesItsIvarsAfterItsDealloc) {
  Owner* owner = [Owner newNamed:"owner"];
  owner.child = [Witness newNamed:"replaced"];
  owner.child = [Witness newNamed:"child"];
  owner = nil;
  EXPECT_EQ(TakeEvents(), "replaced owner child");
}

TEST(Arc, WeakPropertiesAndVariablesBecomeNil) {
  @autoreleasepool {
    Owner* owner = [Owner newNamed:"owner"];
    __weak Witness* weak;
    @autoreleasepool {
      Witness* delegate = [Witness newNamed:"delegate"];
      weak = owner.delegate = delegate;
      EXPECT_TRUE(owner.delegate == delegate);
    }
    EXPECT_TRUE(owner.delegate == nil && weak == nil);
  }
  EXPECT_EQ(TakeEvents(), "delegate owner");
}

TEST(Arc, IvarsOverlapNoneOfTheSuperclassAndKeepTheirAlignment) {
  @autoreleasepool {
    Owner* owner = [Owner newNamed:"a-name-that-is-too-long-to-be-inline"];
    NSMutableString* title = [@"title" mutableCopy];
    owner.title = title;
    [title appendString:@" changed"];
    owner.range = NSMakeRange(1, 2);
    owner->first_ = owner->last_ = 'x';
    EXPECT_EQ(reinterpret_cast<uintptr_t>(&owner->aligned_) % 16, 0U);
    EXPECT_STREQ([owner.title UTF8String], "title");
    EXPECT_EQ(owner.range.length, 2U);
  }
  EXPECT_EQ(TakeEvents(), "a-name-that-is-too-long-to-be-inline");
  EXPECT_GT(ivar_getOffset(class_getInstanceVariable([InPadding class], "own_")),
            ivar_getOffset(class_getInstanceVariable([Padded class], "hidden_")));
}

TEST(Arc, LiteralsAndSubscripts) {
  @autoreleasepool {
    NSArray<NSNumber*>* array = @[ @1, @2.5, @YES, @(3 + 4) ];
    NSMutableDictionary* dictionary = [@{@"array" : array, @"gone" : @"soon"} mutableCopy];
    dictionary[@"gone"] = nil;
    dictionary[@"text"] = @("boxed");
    NSMutableArray* changed = [dictionary[@"array"] mutableCopy];
    changed[0] = @10;
    changed[4] = @20;
    double sum = 0;
    for (NSNumber* number in changed) sum += [number doubleValue];
    EXPECT_EQ(sum, 40.5);
    EXPECT_EQ([dictionary count], 2U);
    EXPECT_TRUE([array[2] class] == [[NSNumber numberWithBool:YES] class]);
  }
}

TEST(Arc, BlocksAreObjectsThatOwnWhatTheyCapture) {
  __weak id weak_block;
  @autoreleasepool {
    NSMutableArray* blocks = [NSMutableArray array];
    @autoreleasepool {
      Witness* strong = [Witness newNamed:"strong"];
      __block Witness* shared = [Witness newNamed:"shared"];
      Witness* gone = [Witness newNamed:"weak"];
      __weak Witness* weak = gone;
      [blocks addObject:^{
        shared = nil;
        return (strong != nil ? 1 : 0) + (weak != nil ? 2 : 0);
      }];
      weak_block = blocks[0];
      objc_setAssociatedObject(blocks[0], &weak_block, [Witness newNamed:"attached"],
                               OBJC_ASSOCIATION_RETAIN);
    }
    EXPECT_EQ(TakeEvents(), "weak");
    EXPECT_TRUE([weak_block isKindOfClass:NSClassFromString(@"NSBlock")]);
    EXPECT_EQ(((int (^)(void))blocks[0])(), 1);
    EXPECT_EQ(TakeEvents(), "shared");
  }
  EXPECT_EQ(TakeEvents(), "strong attached");
  EXPECT_TRUE(weak_block == nil);
}

TEST(Arc, DispatchObjectsAreObjects) {
  static dispatch_semaphore_t freed = dispatch_semaphore_create(0);
  @autoreleasepool {
    Owner* owner = [Owner newNamed:"owner"];
    owner.queue = dispatch_queue_create("owned", DISPATCH_QUEUE_SERIAL);
    dispatch_set_context(owner.queue, &freed);
    dispatch_set_finalizer_f(owner.queue, [](void*) { dispatch_semaphore_signal(freed); });
    NSArray* queues = @[ owner.queue, dispatch_get_main_queue(), dispatch_group_create() ];
    owner.queue = nil;
    EXPECT_TRUE([queues[0] isKindOfClass:[NSObject class]]);
    EXPECT_EQ([[NSSet setWithArray:queues] count], 3U);
    __block bool ran = false;
    dispatch_sync(queues[0], ^{
      ran = true;
    });
    EXPECT_TRUE(ran);
    EXPECT_NE(dispatch_semaphore_wait(freed, DISPATCH_TIME_NOW), 0);
  }
  EXPECT_EQ(dispatch_semaphore_wait(freed, DISPATCH_TIME_FOREVER), 0);
  EXPECT_EQ(TakeEvents(), "owner");
}

TEST(Arc, DispatchObjectsTakeWeakReferencesAndAssociations) {
  __weak id weak;
  @autoreleasepool {
    dispatch_group_t group = dispatch_group_create();
    weak = group;
    objc_setAssociatedObject(group, &weak, [Witness newNamed:"attached"], OBJC_ASSOCIATION_RETAIN);
    EXPECT_TRUE(weak == group);
  }
  EXPECT_TRUE(weak == nil);
  EXPECT_EQ(TakeEvents(), "attached");
}

TEST(Arc, ASelectorIsOneKeyOfAnAssociationWhereverItComesFrom) {
  NSObject* object = [NSObject new];
  objc_setAssociatedObject(object, @selector(title), @"value", OBJC_ASSOCIATION_RETAIN);
  EXPECT_TRUE(objc_getAssociatedObject(object, sel_registerName("title")) != nil);
}

TEST(Arc, ABlockCanBeAMethod) {
  @autoreleasepool {
    struct Large {
      long values[4];
    };
    Witness* captured = [Witness newNamed:"captured"];
    const IMP small = imp_implementationWithBlock(^(NSNumber* self, int more) {
      return [self intValue] + more + (captured != nil ? 1 : 0);
    });
    const IMP large = imp_implementationWithBlock(^(NSNumber* self, int more) {
      return Large{{[self intValue], 0, 0, more}};
    });
    EXPECT_EQ(
        reinterpret_cast<int (*)(id, SEL, int)>(reinterpret_cast<void*>(small))(@10, nullptr, 5),
        16);
    const Large result =
        reinterpret_cast<Large (*)(id, SEL, int)>(reinterpret_cast<void*>(large))(@10, nullptr, 5);
    EXPECT_EQ(result.values[0] + result.values[3], 15);
    EXPECT_TRUE(imp_removeBlock(small) && imp_removeBlock(large));
  }
  EXPECT_EQ(TakeEvents(), "captured");
}

TEST(Arc, APropertyListsItsAttributes) {
  unsigned count = 0;
  auto* list = property_copyAttributeList(class_getProperty([Owner class], "title"), &count);
  for (unsigned i = 0; i < count; ++i) Note(std::string(list[i].name) + "=" + list[i].value);
  free(list);
  EXPECT_EQ(TakeEvents(), "T=@\"NSString\" C= V=_title");
}

TEST(Arc, ClassesAndProtocolsCanBeOwned) {
  @autoreleasepool {
    NSArray* owned = @[ @protocol(NSCopying), [Witness class] ];
    EXPECT_TRUE([owned[1] conformsToProtocol:owned[0]]);
  }
}

}  // namespace
