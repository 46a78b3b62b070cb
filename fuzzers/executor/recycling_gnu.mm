#include "fuzzers/executor/fixtures.h"

namespace bridgefuzz {

// A zone of GNUstep's has its own free list, to which -[NSObject dealloc] returns the memory.
id AllocateRecycled(Class fixture_class) {
  static NSZone* const zone = NSCreateZone(1 << 16, 1 << 16, YES);
  return NSAllocateObject(fixture_class, 0, zone);
}

bool Recycle(id /*object*/) { return false; }

}  // namespace bridgefuzz
