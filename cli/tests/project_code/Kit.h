// Small classes, each of which shows the harness one thing that real libraries do.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, Speed) { SpeedSlow = -4, SpeedFast = 40 };

@protocol Listener <NSObject>
- (void)heard:(id)sender;
@end

// It must be stamped before use.
@interface Ticket : NSObject
- (void)stamp;
- (void)use;
@end

// It aborts at any argument, or way of being made, that this header rules out.
@interface Strict : NSObject
@property(nonatomic, assign, nullable) id<Listener> listener;
@property(nonatomic) BOOL on;
@property(nonatomic) Speed speed;
+ (instancetype)shared;
- (instancetype)init NS_UNAVAILABLE;
- (instancetype)initWithQueue:(dispatch_queue_t)queue NS_DESIGNATED_INITIALIZER;
- (Ticket*)ticketFor:(NSURL*)url error:(NSError**)error;
- (void)keep:(id)item;
- (void)tieTicketTo:(id)item;  // The latest ticket then holds it.
- (void)wrap:(void (^)(dispatch_block_t finish))work;
- (void)tell;
- (nullable NSError*)error;  // GNUstep's NSObject has a variadic -error:.
- (void)refuse;
- (void)log:(NSString*)format, ...;
- (void)neverImplemented;
@end

// Correct uses of each way to do something later.
@interface Later : NSObject
- (void)onSerialQueue;
- (void)behindBarrier;
- (void)throughSemaphore;
- (void)inGroup;
- (void)once;
- (void)syncOnMain;
- (void)onCondition;
- (void)awaitMainQueue;
- (void)throughTarget;
- (void)inApply;
- (void)fromOwnThread;
- (void)whileSuspended;
- (void)pastSuspended;
- (void)afterAnHour:(id)item;
- (void)repeatedly;
- (void)withTimerSource;
- (void)withDelayedMessage;
@end

NS_ASSUME_NONNULL_END
