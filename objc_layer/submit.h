#ifndef OBJC_LAYER_SUBMIT_H_
#define OBJC_LAYER_SUBMIT_H_

#include <dispatch/dispatch.h>

#include "objc_layer/sanitizers.h"

namespace objc_layer {

// dispatch_async, with a pool, and with the order that TSan sees on macOS.
inline void Submit(dispatch_queue_t queue, dispatch_block_t block) {
  auto* token = new char;
  Releasing(token);
  dispatch_async(queue, ^{
    Acquired(token);
    delete token;
    @autoreleasepool {
      block();
    }
  });
}

}  // namespace objc_layer

#endif  // OBJC_LAYER_SUBMIT_H_
