#import <dispatch/dispatch.h>

#import "Gallery.h"

// Takes over one reference to a view, or to a collection of them. It is kept from ARC, which could
// not promise that the main thread is the last to let go.
static void ReleaseOnMainThread(CFTypeRef views) {
  if (views == NULL) return;
  if ([NSThread isMainThread]) {
    CFRelease(views);
    return;
  }
  dispatch_async(dispatch_get_main_queue(), ^{
    CFRelease(views);
  });
}

@implementation ViewCache {
  NSMutableDictionary<NSString*, PhotoView*>* _views;
  int _purgeCount;
}

- (instancetype)init {
  self = [super init];
  _views = [[NSMutableDictionary alloc] init];
  return self;
}

- (void)setView:(PhotoView*)view forKey:(NSString*)key {
  CFTypeRef replaced;
  @synchronized(self) {
    replaced = (__bridge_retained CFTypeRef)_views[key];
    _views[key] = view;
  }
  ReleaseOnMainThread(replaced);
}

- (void)removeViewForKey:(NSString*)key {
  CFTypeRef removed;
  @synchronized(self) {
#ifdef BUG_OVER_RELEASE
    removed = (__bridge CFTypeRef)_views[key];
#else
    removed = (__bridge_retained CFTypeRef)_views[key];
#endif
    [_views removeObjectForKey:key];
  }
  ReleaseOnMainThread(removed);
}

// Emptying a large cache takes a while, so it happens in the background.
- (void)purge {
  dispatch_async(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_LOW, 0), ^{
    CFTypeRef purged = NULL;
    @synchronized(self) {
#ifdef BUG_BACKGROUND_RELEASE
      [self->_views removeAllObjects];
#else
      purged = (__bridge_retained CFTypeRef)self->_views;
      self->_views = [[NSMutableDictionary alloc] init];
#endif
      ++self->_purgeCount;
    }
    ReleaseOnMainThread(purged);
  });
}

- (int)purgeCount {
#ifdef BUG_DATA_RACE
  return _purgeCount;
#else
  @synchronized(self) {
    return _purgeCount;
  }
#endif
}

- (void)dealloc {
  CFTypeRef views = (__bridge_retained CFTypeRef)_views;
  _views = nil;
  ReleaseOnMainThread(views);
}

@end
