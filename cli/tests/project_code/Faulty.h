// Each method has a bug, or shows that of another.

#import <Foundation/Foundation.h>

@interface Faulty : NSObject
- (void)bump;
- (void)bumpInBackground;
- (void)bumpTwiceConcurrently;
- (void)captureSelf;
- (void)adoptChild;
- (void)loseBlock:(nonnull dispatch_block_t)block;
- (void)crashAfterDelay;
- (void)crashInTimer;
- (void)crashInTimerSource;
- (void)useOperationQueue;
@end

@interface View : NSObject
- (void)decode;
@end
