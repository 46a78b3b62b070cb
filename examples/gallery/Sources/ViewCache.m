#import <dispatch/dispatch.h>

#import "Gallery.h"

// Takes over one ownership of a view, or of a collection of them.
static void ReleaseOnMainThread(id views) {
  if ([NSThread isMainThread]) {
    [views release];
    return;
  }
  __block id unretained = views;
  dispatch_async(dispatch_get_main_queue(), ^{
    [unretained release];
  });
}

@implementation ViewCache

- (id)init {
  self = [super init];
  _views = [[NSMutableDictionary alloc] init];
  return self;
}

- (void)setView:(PhotoView*)view forKey:(NSString*)key {
  @synchronized(self) {
    id replaced = [[_views objectForKey:key] retain];
    [_views setObject:view forKey:key];
    ReleaseOnMainThread(replaced);
  }
}

- (void)removeViewForKey:(NSString*)key {
  @synchronized(self) {
#ifdef BUG_OVER_RELEASE
    id removed = [_views objectForKey:key];
#else
    id removed = [[_views objectForKey:key] retain];
#endif
    [_views removeObjectForKey:key];
    ReleaseOnMainThread(removed);
  }
}

// Emptying a large cache takes a while, so it happens in the background.
- (void)purge {
  dispatch_async(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_LOW, 0), ^{
    @synchronized(self) {
#ifdef BUG_BACKGROUND_RELEASE
      [_views removeAllObjects];
#else
      ReleaseOnMainThread(_views);
      _views = [[NSMutableDictionary alloc] init];
#endif
    }
  });
}

- (void)dealloc {
  ReleaseOnMainThread(_views);
  [super dealloc];
}

@end
