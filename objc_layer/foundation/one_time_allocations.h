#ifndef OBJC_LAYER_FOUNDATION_ONE_TIME_ALLOCATIONS_H_
#define OBJC_LAYER_FOUNDATION_ONE_TIME_ALLOCATIONS_H_

namespace objc_layer {

// Under LSan, keeps what GNUstep drops as it sets itself up from being reported. It must be called
// before a user's classes are loaded.
void ExemptOneTimeAllocations();

}  // namespace objc_layer

#endif  // OBJC_LAYER_FOUNDATION_ONE_TIME_ALLOCATIONS_H_
