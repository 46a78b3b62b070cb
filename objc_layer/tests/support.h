#ifndef OBJC_LAYER_TESTS_SUPPORT_H_
#define OBJC_LAYER_TESTS_SUPPORT_H_

#import <Foundation/Foundation.h>
#include <gtest/gtest.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <string>

// What has happened since the last call, as words.
std::string TakeEvents();
void Note(const std::string& event);

// The name of the exception that the block raises, or nothing.
std::string RaisedBy(void (^block)(void));

// Each test has an autorelease pool, and starts with no events.
class PooledTest : public testing::Test {
  void SetUp() override;
  void TearDown() override;

  void* pool_ = nullptr;
};

// GNUstep's headers, against which the code for macOS is checked, have neither of these.
#ifndef NS_VALID_UNTIL_END_OF_SCOPE
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#endif
@interface NSObject (Contexts)
- (void)removeObserver:(NSObject*)observer forKeyPath:(NSString*)path context:(void*)context;
@end

// Unlike a semaphore, it gives order under TSan on both platforms.
@interface Signal : NSConditionLock
- (void)send;
- (void)await;
@end

// Notes its name, if it has one, as it is deallocated, and then runs its block.
@interface Witness : NSObject <NSCopying>
@property(copy) void (^onDealloc)(void);
+ (instancetype)newNamed:(const char*)name;
@end

#endif  // OBJC_LAYER_TESTS_SUPPORT_H_
