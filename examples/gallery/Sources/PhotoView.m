#import <dispatch/dispatch.h>

#import "Gallery.h"

@implementation PhotoView

- (void)setDelegate:(id<PhotoViewDelegate>)delegate {
#ifdef BUG_UNRETAINED_DELEGATE
  _delegate = delegate;
#else
  [_delegate autorelease];
  _delegate = [delegate retain];
#endif
}

- (void)loadPhoto:(NSString*)name completion:(void (^)(PhotoView*))completion {
  // A block does not retain a __block variable, so only the main queue ever releases the view.
  __block PhotoView* view = [self retain];
  dispatch_async(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0), ^{
    NSString* decoded = [name uppercaseString];
    dispatch_async(dispatch_get_main_queue(), ^{
      [view->_photo release];
      view->_photo = [decoded copy];
      [view layout];
      if (completion) completion(view);
      [view release];
    });
  });
}

- (void)layout {
  [_delegate photoViewDidChange:self];
}

- (void)dealloc {
#ifndef BUG_UNRETAINED_DELEGATE
  [_delegate release];
#endif
  [_photo release];
  [super dealloc];
}

@end

@implementation PhotoAlbum

- (void)photoViewDidChange:(PhotoView*)view {
  if (view != nil) ++_loadedCount;
}

- (int)loadedCount {
  return _loadedCount;
}

@end
