#import "Shelf.h"

const int ShelfCapacity = SHELF_CAPACITY;

int ShelfArea(ShelfSize size) { return size.width * size.height; }

@implementation Book
@end

@implementation Shelf

- (id)init {
  self = [super init];
  _books = [[NSMutableArray alloc] init];
  return self;
}

- (void)add:(Book*)book {
  [_books addObject:book];
}

- (void)clear {
  [_books removeAllObjects];
}

- (void)visit:(void (^)(void))visitor {
  if (visitor) visitor();
}

- (int)bookCount {
  return (int)[_books count];
}

- (void)dealloc {
  [_books release];
  [super dealloc];
}

@end
