#ifndef FUZZERS_EXECUTOR_TRACKING_H_
#define FUZZERS_EXECUTOR_TRACKING_H_

// Puts the retains, releases and deallocs of classes that we did not write into the ledger.

#include <objc/runtime.h>

namespace bridgefuzz {

// Wraps those three methods of `cls` itself, for good, unless that has been done. An instance is
// recorded once the ledger has a name for it. No other thread may be using the class.
void TrackInstances(Class cls);

// `owner` retains `object` until its -dealloc has ended. Its class must be tracked.
void RetainForLifeOf(id owner, id object);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_TRACKING_H_
