#import "objc_layer/tests/library_gnu.h"

#import <TargetConditionals.h>
#import <libkern/OSAtomic.h>
#import <os/lock.h>

#if !TARGET_OS_OSX || TARGET_OS_IPHONE || __MAC_OS_X_VERSION_MIN_REQUIRED < __MAC_10_12
#error The platform is not macOS.
#endif

@implementation LibraryOperation {
  os_unfair_lock _lock;
  OSSpinLock _spinLock;
  int _count;
}

@synthesize finished = _finished;

- (instancetype)initWithFlags:(LibraryFlags)__unused flags {
  return [super init];
}

- (void)start {
  [self willChangeValueForKey:@"isFinished"];
  _finished = YES;
  [self didChangeValueForKey:@"isFinished"];
}

+ (id)thrownBy:(void(NS_NOESCAPE ^)(void))block {
  @try {
    block();
  } @catch (id thrown) {
    return thrown;
  }
  return nil;
}

- (int)countUnderEachLock {
  OSSpinLockLock(&_spinLock);
  OSSpinLockUnlock(&_spinLock);
  os_unfair_lock_lock(&_lock);
  const int count = ++_count;
  os_unfair_lock_unlock(&_lock);
  return count;
}

@end
