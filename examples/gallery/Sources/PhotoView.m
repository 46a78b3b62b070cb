#import <dispatch/dispatch.h>

#import "Gallery.h"

@implementation PhotoView {
#ifdef BUG_UNRETAINED_DELEGATE
  __unsafe_unretained id<PhotoViewDelegate> _observer;
#else
  __weak id<PhotoViewDelegate> _observer;
#endif
  NSString* _photo;
  void (^_onTap)(void);
}

- (id<PhotoViewDelegate>)delegate {
  return _observer;
}

- (void)setDelegate:(id<PhotoViewDelegate>)delegate {
  _observer = delegate;
}

- (void)loadPhoto:(NSString*)name completion:(void (^)(PhotoView*))completion {
  // A strong reference could make the background thread the view's last owner.
  __weak PhotoView* weakSelf = self;
  dispatch_async(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), ^{
    NSString* decoded = [name uppercaseString];
    dispatch_async(dispatch_get_main_queue(), ^{
      PhotoView* view = weakSelf;
      if (view == nil) return;
      view->_photo = decoded;
      [view layout];
      if (completion) completion(view);
    });
  });
}

- (void)layout {
  [_observer photoViewDidChange:self];
}

- (void)enableTaps {
#ifdef BUG_RETAIN_CYCLE
  PhotoView* view = self;
#else
  __weak PhotoView* view = self;
#endif
  _onTap = ^{
    [view layout];
  };
}

- (void)tap {
  if (_onTap) _onTap();
}

@end

@implementation PhotoAlbum

- (void)photoViewDidChange:(PhotoView*)view {
  if (view != nil) ++_loadedCount;
}

@end
