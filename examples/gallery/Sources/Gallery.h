// A small library in manual reference counting. Each of these flags switches on one bug:
//   -DBUG_OVER_RELEASE  -DBUG_UNRETAINED_DELEGATE  -DBUG_BACKGROUND_RELEASE

#import <Foundation/Foundation.h>

@class PhotoView;

@protocol PhotoViewDelegate <NSObject>
- (void)photoViewDidChange:(PhotoView*)view;
@end

// For the main thread only, as a UIView is.
@interface PhotoView : NSObject {
  id<PhotoViewDelegate> _delegate;
  NSString* _photo;
}
- (void)setDelegate:(id<PhotoViewDelegate>)delegate;
// Decodes in the background, and then calls the delegate and `completion` on the main queue.
- (void)loadPhoto:(NSString*)name completion:(void (^)(PhotoView*))completion;
- (void)layout;
@end

@interface PhotoAlbum : NSObject <PhotoViewDelegate> {
  int _loadedCount;
}
- (int)loadedCount;
@end

// Keeps views for reuse. Any thread may use it.
@interface ViewCache : NSObject {
  NSMutableDictionary* _views;
}
- (void)setView:(PhotoView*)view forKey:(NSString*)key;
- (void)removeViewForKey:(NSString*)key;
- (void)purge;
@end
