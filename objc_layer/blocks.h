#ifndef OBJC_LAYER_BLOCKS_H_
#define OBJC_LAYER_BLOCKS_H_

#include <Block.h>
#import <Foundation/NSObject.h>

extern "C" void* _NSConcreteMallocBlock[32];

@interface NSBlock : NSObject <NSCopying>
@end

namespace objc_layer {

// Makes blocks objects, which retain what they capture.
void StartBlocks();

inline bool IsBlock(OBJC_UNRETAINED id object) {
  const void* isa = *static_cast<void**>((__bridge void*)object);
  return isa == _NSConcreteMallocBlock || isa == _NSConcreteStackBlock ||
         isa == _NSConcreteGlobalBlock;
}

}  // namespace objc_layer

#endif  // OBJC_LAYER_BLOCKS_H_
