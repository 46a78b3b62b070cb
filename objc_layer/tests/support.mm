#include "objc_layer/tests/support.h"

#include <utility>

#include "objc_layer/entry_points.h"

namespace {
std::string events;
}  // namespace

std::string TakeEvents() { return std::exchange(events, ""); }

void Note(const std::string& event) { events += (events.empty() ? "" : " ") + event; }

std::string RaisedBy(void (^block)(void)) {
  @try {
    block();
  } @catch (NSException* exception) {
    return [[exception name] UTF8String];
  }
  return "";
}

void PooledTest::SetUp() {
  TakeEvents();
  pool_ = objc_autoreleasePoolPush();
}

void PooledTest::TearDown() { objc_autoreleasePoolPop(pool_); }

@implementation Signal

- (void)send {
  [self lock];
  [self unlockWithCondition:1];
}

- (void)await {
  [self lockWhenCondition:1];
  [self unlock];
}

@end

// Its subclasses are in files that are linked, and so loaded, before this one. They see no ivar.
@implementation Witness {
  std::string name_;
}

+ (instancetype)newNamed:(const char*)name {
  Witness* witness = [self new];
  witness->name_ = name;
  return witness;
}

- (id)copyWithZone:(NSZone*)__attribute__((unused)) zone {
  return [Witness newNamed:(name_ + "-copy").c_str()];
}

- (void)dealloc {
  if (!name_.empty()) Note(name_);
  if (_onDealloc != nil) _onDealloc();
  [_onDealloc release];
  [super dealloc];
}

@end
