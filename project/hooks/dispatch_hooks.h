#ifndef PROJECT_HOOKS_DISPATCH_HOOKS_H_
#define PROJECT_HOOKS_DISPATCH_HOOKS_H_

#include "project/hooks/work_scheduler.h"

namespace bridgefuzz::hooks {

// On any thread, as dispatch_async and dispatch_sync. The first takes no delay.
void Submit(const Submission& submission);
void RunNow(const Submission& submission);

}  // namespace bridgefuzz::hooks

#endif  // PROJECT_HOOKS_DISPATCH_HOOKS_H_
