#ifndef OBJC_LAYER_OBJECT_HEADER_H_
#define OBJC_LAYER_OBJECT_HEADER_H_

#include <objc/objc.h>

#include <atomic>

#include "objc_layer/spin_lock.h"

namespace objc_layer {

// GNUstep puts 16 zeroed bytes in front of each object, and counts retains in the last 4 or 8. The
// layer keeps in the first ones what Apple's runtime keeps in the spare bits of an isa.
struct ObjectHeader {
  // The object must have one, as those do that inherit NSObject's -release.
  static ObjectHeader& At(OBJC_UNRETAINED id object) {
    return *reinterpret_cast<ObjectHeader*>(static_cast<char*>((__bridge void*)object) - 16);
  }

  // Null for a class, protocol, constant string, block or dispatch object.
  static ObjectHeader* Of(id object);

  // Held across a release and a weak load's retain, so that the load comes either before the last
  // release or after `deallocating` is set.
  SpinLock lock;
  std::atomic<bool> deallocating;
  std::atomic<bool> has_had_side_entry;
};

}  // namespace objc_layer

#endif  // OBJC_LAYER_OBJECT_HEADER_H_
