// Key-value observing and notifications.

#include <string>

#include "objc_layer/tests/support.h"

@interface Subject : Witness
@property int number;
@property double fraction;
@property NSRange range;
@property Subject* child;
@property NSMutableArray* items;
@property NSMutableSet* members;
@property int quiet;
@property(readonly) int doubleNumber;
@end

@implementation Subject {
  int _hidden;
}
- (int)doubleNumber {
  return 2 * _number;
}
+ (NSSet*)keyPathsForValuesAffectingDoubleNumber {
  return [NSSet setWithObject:@"number"];
}
+ (BOOL)automaticallyNotifiesObserversOfQuiet {
  return NO;
}
@end

// It notes each change as CONTEXT:OLD>NEW, with a question mark if the change is yet to come.
@interface Listener : NSObject
@end

@implementation Listener
- (void)observeValueForKeyPath:(NSString*)__attribute__((unused)) path
                      ofObject:(id)__attribute__((unused)) object
                        change:(NSDictionary*)change
                       context:(void*)context {
  const auto text = [change](NSString* key) -> NSString* {
    id value = change[key] ?: @"";
    if ([value isKindOfClass:[NSSet class]]) value = [value allObjects];
    return [value isKindOfClass:[NSArray class]] ? [value componentsJoinedByString:@","] : value;
  };
  Note([[NSString stringWithFormat:@"%s:%@>%@%s", static_cast<char*>(context),
                                   text(NSKeyValueChangeOldKey), text(NSKeyValueChangeNewKey),
                                   change[NSKeyValueChangeNotificationIsPriorKey] ? "?" : ""]
      UTF8String]);
}
- (void)receive:(NSNotification*)notification {
  Note([[notification name] UTF8String]);
}
@end

namespace {

char first[] = "1";
char second[] = "2";

class Observing : public PooledTest {
 protected:
  void Observe(NSString* path, char* context = first, NSKeyValueObservingOptions more = 0) {
    [subject_ addObserver:listener_
               forKeyPath:path
                  options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew | more
                  context:context];
  }
  void Stop(NSString* path) { [subject_ removeObserver:listener_ forKeyPath:path]; }

  Listener* listener_ = [Listener new];
  Subject* subject_ = [Subject new];
};

TEST_F(Observing, EachContextIsAnObservationOfItsOwn) {
  Observe(@"number", first);
  Observe(@"number", second);
  subject_.number = -1;
  EXPECT_EQ(TakeEvents(), "2:0>-1 1:0>-1");
  [subject_ removeObserver:listener_ forKeyPath:@"number" context:first];
  [subject_ setValue:@5 forKey:@"number"];
  EXPECT_EQ(TakeEvents(), "2:-1>5");
  Stop(@"number");
  subject_.number = 6;
  EXPECT_EQ(TakeEvents(), "");
  EXPECT_EQ(RaisedBy(^{
              Stop(@"number");
            }),
            "NSRangeException");
}

TEST_F(Observing, TellsAtFirstAndBeforehandIfAsked) {
  Observe(@"fraction", first, NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior);
  subject_.fraction = 1.5;
  EXPECT_EQ(TakeEvents(), "1:>0 1:0>? 1:0>1.5");
  Stop(@"fraction");
}

TEST_F(Observing, MovesTheObjectToAHiddenSubclassAndBack) {
  Observe(@"range");
  EXPECT_STREQ(object_getClassName(subject_), "NSKVONotifying_Subject");
  EXPECT_TRUE([subject_ class] == [Subject class]);
  subject_.range = NSMakeRange(3, 4);
  EXPECT_TRUE(TakeEvents().starts_with("1:") && NSMaxRange(subject_.range) == 7);
  Stop(@"range");
  EXPECT_TRUE(object_getClass(subject_) == [Subject class]);
}

TEST_F(Observing, FollowsKeyPathsAndDependentKeys) {
  Observe(@"child.doubleNumber");
  Subject* former = subject_.child = [Subject new];
  former.number = 2;
  subject_.child = [Subject new];
  former.number = 3;
  subject_.child.number = 4;
  EXPECT_EQ(TakeEvents(), "1:<null>>0 1:0>4 1:4>0 1:0>8");
  Stop(@"child.doubleNumber");
}

TEST_F(Observing, SeesIvarsCollectionsAndAnnouncedChanges) {
  subject_.items = [NSMutableArray arrayWithObject:@"a"];
  for (NSString* key in @[ @"hidden", @"items", @"quiet" ]) Observe(key);
  [subject_ setValue:@1 forKey:@"hidden"];
  [[subject_ mutableArrayValueForKey:@"items"] addObject:@"b"];
  subject_.quiet = 1;
  [subject_ willChangeValueForKey:@"quiet"];
  subject_.quiet = 2;
  [subject_ didChangeValueForKey:@"quiet"];
  EXPECT_EQ(TakeEvents(), "1:0>1 1:>b 1:1>2");
  for (NSString* key in @[ @"hidden", @"items", @"quiet" ]) Stop(key);
}

TEST_F(Observing, SeesWhatIsAddedToASet) {
  subject_.members = [NSMutableSet setWithObject:@"a"];
  Observe(@"members");
  [[subject_ mutableSetValueForKey:@"members"] addObject:@"b"];
  EXPECT_EQ(TakeEvents(), "1:>b");
  Stop(@"members");
}

TEST_F(Observing, RetainsNothingAndMayEndInADealloc) {
  @autoreleasepool {
    subject_ = [Subject newNamed:"subject"];
    Observe(@"number");
    Observe(@"fraction");
    __unsafe_unretained Subject* dying = subject_;
    subject_.onDealloc = ^{
      [dying removeObserver:listener_ forKeyPath:@"number"];
    };
    subject_ = nil;
  }
  EXPECT_EQ(TakeEvents(), "subject");
}

using Notifications = PooledTest;

TEST_F(Notifications, GoToThoseWhoAskedAndAreAlive) {
  NSNotificationCenter* center = [NSNotificationCenter new];
  NSObject* sender = [NSObject new];
  @autoreleasepool {
    NS_VALID_UNTIL_END_OF_SCOPE Listener* listener = [Listener new];
    [center addObserver:listener selector:@selector(receive:) name:@"named" object:nil];
    [center addObserver:listener selector:@selector(receive:) name:nil object:sender];
    [center postNotificationName:@"named" object:nil];
    [center postNotificationName:@"other" object:nil];
    [center postNotificationName:@"sent" object:sender];
    [center removeObserver:listener name:@"named" object:nil];
    [center postNotificationName:@"named" object:nil];
  }
  [center postNotificationName:@"late" object:sender];
  EXPECT_EQ(TakeEvents(), "named sent");
}

TEST_F(Notifications, ABlockRunsOnItsQueueAndLivesUntilItIsRemoved) {
  NSNotificationCenter* center = [NSNotificationCenter defaultCenter];
  @autoreleasepool {
    NSOperationQueue* queue = [NSOperationQueue new];
    __weak id token;
    @autoreleasepool {
      Witness* captured = [Witness newNamed:"captured"];
      token = [center addObserverForName:@"block"
                                  object:nil
                                   queue:nil
                              usingBlock:^(NSNotification*) {
                                Note(captured != nil ? "here" : "");
                              }];
    }
    const id queued =
        [center addObserverForName:@"queued"
                            object:nil
                             queue:queue
                        usingBlock:^(NSNotification*) {
                          Note([NSOperationQueue currentQueue] == queue ? "queued" : "astray");
                        }];
    [center postNotificationName:@"block" object:nil];
    [center postNotificationName:@"queued" object:nil];
    [center removeObserver:token];
    [center removeObserver:queued];
  }
  EXPECT_EQ(TakeEvents(), "here queued captured");
}

}  // namespace
