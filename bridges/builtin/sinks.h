#ifndef BRIDGES_BUILTIN_SINKS_H_
#define BRIDGES_BUILTIN_SINKS_H_

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// Defines the native code to which offers.js offers values: for each OfferType, functions and
// methods of the class FuzzSink whose names end in its number. Each records what it gets as a
// Delivery, or, between fuzzBeginOffer and fuzzEndOffer, for the latter to judge. Call it once.
bridge::Metadata DefineSinks();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_SINKS_H_
