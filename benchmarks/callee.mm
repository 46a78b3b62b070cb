// What `call-with-arguments` calls. It is a shared library, so that koffi can load the same code.

#import <Foundation/NSObject.h>

@interface BenchCallee : NSObject
@end

@implementation BenchCallee

// The result shows that both arguments arrived.
- (double)ifSame:(id)object twice:(double)number {
  return object == self ? 2 * number : 0;
}

@end

// Clang makes no symbol that C++ could name for the class, and a library is found by a symbol.
extern "C" const char* BenchCalleeName() { return "BenchCallee"; }
