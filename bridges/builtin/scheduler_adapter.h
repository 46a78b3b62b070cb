#ifndef BRIDGES_BUILTIN_SCHEDULER_ADAPTER_H_
#define BRIDGES_BUILTIN_SCHEDULER_ADAPTER_H_

#include "fuzzers/scheduling/scheduler.h"

namespace bridgefuzz {

// The process's one scheduler. From the first call on, the runtime's schedule points and locks
// report to it.
Scheduler& InstalledScheduler();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_SCHEDULER_ADAPTER_H_
