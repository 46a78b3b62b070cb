// Methods of Apple's Foundation that GNUstep lacks.

#import <Foundation/Foundation.h>

@implementation NSObject (Additions)

- (NSString*)debugDescription {
  return [self description];
}

+ (NSString*)debugDescription {
  return [self description];
}

@end
