#ifndef BRIDGES_BUILTIN_LINE_ALLOCATIONS_H_
#define BRIDGES_BUILTIN_LINE_ALLOCATIONS_H_

// Neither Foundation nor most libraries free what they were holding when an exception passes. So
// what a line allocated before it raised one is no leak of the project's. These do nothing without
// LSan.

namespace bridgefuzz {

void BeginNotingAllocations();
// LSan will not report what has been allocated since then.
void PardonNotedAllocations();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_LINE_ALLOCATIONS_H_
