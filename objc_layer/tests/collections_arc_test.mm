// Collections that hold weakly, and NSCache.

#include <thread>
#include <vector>

#include "objc_layer/tests/support.h"

@interface EvictionWitness : NSObject <NSCacheDelegate>
@end
@implementation EvictionWitness
- (void)cache:(NSCache*)__attribute__((unused)) cache willEvictObject:(id)object {
  Note([object UTF8String]);
}
@end

// Its one element cannot be copied.
@interface ArrayOfOne : NSArray
@property(strong) NSObject* element;
@end
@implementation ArrayOfOne
- (instancetype)init {
  return self;
}
- (NSUInteger)count {
  return 1;
}
- (id)objectAtIndex:(NSUInteger)__attribute__((unused)) index {
  return self.element;
}
@end

namespace {

constexpr auto kByAddress = NSPointerFunctionsObjectPointerPersonality;
constexpr auto kWeakByAddress = NSPointerFunctionsWeakMemory | kByAddress;

using Collections = PooledTest;

TEST_F(Collections, AWeakHashTableForgetsTheDead) {
  for (NSHashTable* table in
       @[ [NSHashTable weakObjectsHashTable], [NSHashTable hashTableWithOptions:kWeakByAddress] ]) {
    @autoreleasepool {
      Witness* kept = [Witness newNamed:"kept"];
      @autoreleasepool {
        [table addObject:kept];
        [table addObject:[Witness newNamed:"gone"]];
      }
      EXPECT_EQ([[table allObjects] count], 1U);
      EXPECT_TRUE([table containsObject:kept]);
    }
    EXPECT_EQ(TakeEvents(), "gone kept");
  }
}

TEST_F(Collections, WhatAllocGivesMayBeHeldPastInit) {
  NSHashTable* allocated = [NSHashTable alloc];
  NSHashTable* table = [allocated initWithOptions:kWeakByAddress capacity:0];
  EXPECT_EQ([table count], 0U);
  EXPECT_TRUE([allocated isKindOfClass:[NSObject class]]);
}

TEST_F(Collections, AMapTableForgetsDeadKeysAndValues) {
  NSMapTable* weak_keys = [NSMapTable weakToStrongObjectsMapTable];
  NSMapTable* weak_values = [NSMapTable strongToWeakObjectsMapTable];
  @autoreleasepool {
    Witness* witness = [Witness newNamed:"gone"];
    [weak_keys setObject:@1 forKey:witness];
    [weak_values setObject:witness forKey:@1];
    EXPECT_TRUE([[[weak_keys copy] objectForKey:witness] isEqual:@1]);
    EXPECT_TRUE([weak_values objectForKey:@1] == witness);
  }
  EXPECT_EQ(TakeEvents(), "gone");
  EXPECT_TRUE([[weak_keys keyEnumerator] nextObject] == nil);
  EXPECT_TRUE([weak_values objectForKey:@1] == nil);
}

TEST_F(Collections, AMapTableComparesAndOwnsAsItsOptionsSay) {
  @autoreleasepool {
    NSMapTable* by_address = [NSMapTable mapTableWithKeyOptions:kByAddress valueOptions:0];
    NSMapTable* copying = [NSMapTable mapTableWithKeyOptions:NSMapTableCopyIn valueOptions:0];
    for (int i = 0; i < 2; ++i) {
      NSMutableString* key = [@"key" mutableCopy];
      [by_address setObject:[Witness newNamed:"value"] forKey:key];
      [copying setObject:@(i) forKey:key];
      [key appendString:@" changed"];
    }
    EXPECT_EQ([by_address count], 2U);
    EXPECT_TRUE([[copying dictionaryRepresentation] isEqual:@{@"key" : @1}]);
    NSMapTable* copy = [by_address copy];
    [by_address removeAllObjects];
    for (id key in copy) EXPECT_TRUE([copy objectForKey:key] != nil);
    EXPECT_EQ(TakeEvents(), "");
    EXPECT_EQ(RaisedBy(^{
                for (id key in copy) [copy removeObjectForKey:key];
              }),
              "NSGenericException");
  }
  EXPECT_EQ(TakeEvents(), "value value");
}

TEST_F(Collections, AWeakPointerArrayKeepsThePlaceOfTheDead) {
  NSPointerArray* array = [NSPointerArray weakObjectsPointerArray];
  NS_VALID_UNTIL_END_OF_SCOPE NSObject* kept = [NSObject new];
  @autoreleasepool {
    [array addPointer:(__bridge void*)[Witness newNamed:"gone"]];
    [array addPointer:(__bridge void*)kept];
  }
  EXPECT_EQ(TakeEvents(), "gone");
  EXPECT_EQ([array pointerAtIndex:0], nullptr);
  std::vector<bool> alive;
  for (id each in static_cast<id>(array)) alive.push_back(each != nil);
  EXPECT_EQ(alive, (std::vector{false, true}));
  [array addPointer:nullptr];  // Until then, Apple's does not look for the dead.
  [array compact];
  EXPECT_TRUE([array count] == 1 && [[array allObjects] firstObject] == kept);
  EXPECT_EQ(RaisedBy(^{
              [array pointerAtIndex:1];
            }),
            "NSRangeException");
}

TEST_F(Collections, ACacheKeepsToItsLimitAndTellsItsDelegate) {
  NSCache* cache = [NSCache new];
  NS_VALID_UNTIL_END_OF_SCOPE EvictionWitness* delegate = [EvictionWitness new];
  cache.delegate = delegate;
  cache.countLimit = 2;
  for (NSString* name in @[ @"a", @"b", @"c" ]) [cache setObject:name forKey:name];
  EXPECT_EQ(TakeEvents(), "a");
  EXPECT_TRUE([cache objectForKey:@"a"] == nil && [cache objectForKey:@"c"] != nil);
  cache.delegate = nil;
}

TEST_F(Collections, ACacheIsForAnyNumberOfThreads) {
  NSCache* cache = [NSCache new];
  const auto use = [cache] {
    for (int i = 0; i < 2000; ++i) {
      @autoreleasepool {
        [cache setObject:[NSMutableArray arrayWithObject:@(i)] forKey:@(i % 50)];
        [cache removeObjectForKey:@((i + 7) % 50)];
        NSArray* found = [cache objectForKey:@(i % 50)];
        EXPECT_TRUE(found == nil || [found[0] intValue] % 50 == i % 50);
      }
    }
  };
  std::thread other(use);
  use();
  other.join();
}

TEST_F(Collections, ACopyOfAnArraysSubclassHasTheSameElements) {
  ArrayOfOne* array = [[ArrayOfOne alloc] init];
  array.element = [[NSObject alloc] init];
  EXPECT_TRUE([[array copy] objectAtIndex:0] == array.element);
}

TEST_F(Collections, AnOrderedSetIsCopiedAndChecksItsBounds) {
  NSMutableOrderedSet* set = [NSMutableOrderedSet orderedSetWithObject:@1];
  NSOrderedSet* copy = [set copy];
  [set removeAllObjects];
  EXPECT_EQ([copy count], 1U);
  EXPECT_EQ(RaisedBy(^{
              [set objectAtIndex:0];
            }),
            "NSRangeException");
}

}  // namespace
