// A small library in ARC. Each of these flags switches on one bug:
//   -DBUG_OVER_RELEASE  -DBUG_UNRETAINED_DELEGATE  -DBUG_BACKGROUND_RELEASE
//   -DBUG_RETAIN_CYCLE  -DBUG_DATA_RACE

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@class PhotoView;

@protocol PhotoViewDelegate <NSObject>
- (void)photoViewDidChange:(PhotoView*)view;
@end

// For the main thread only, as a UIView is.
@interface PhotoView : NSObject
@property(nonatomic, weak, nullable) id<PhotoViewDelegate> delegate;
// Decodes in the background, and then calls the delegate and `completion` on the main queue.
- (void)loadPhoto:(NSString*)name completion:(nullable void (^)(PhotoView*))completion;
- (void)layout;
// From now on, -tap lays the view out again.
- (void)enableTaps;
- (void)tap;
@end

@interface PhotoAlbum : NSObject <PhotoViewDelegate>
@property(nonatomic, readonly) int loadedCount;
@end

// Keeps views for reuse. Any thread may use it.
@interface ViewCache : NSObject
@property(readonly) int purgeCount;
- (void)setView:(PhotoView*)view forKey:(NSString*)key;
- (void)removeViewForKey:(NSString*)key;
- (void)purge;
@end

NS_ASSUME_NONNULL_END
