#import <Foundation/Foundation.h>

typedef struct ShelfSize {
  int width;
  int height;
} ShelfSize;

extern const int ShelfCapacity;

int ShelfArea(ShelfSize size);

@interface Book : NSObject
@end

@interface Shelf : NSObject {
  NSMutableArray* _books;
}
- (void)add:(Book*)book;
- (void)clear;
- (void)visit:(void (^)(void))visitor;
- (int)bookCount;
@end
