#ifndef PROJECT_HOOKS_FOUNDATION_HOOKS_H_
#define PROJECT_HOOKS_FOUNDATION_HOOKS_H_

namespace bridgefuzz::hooks {

// Replaces the methods by which Foundation does something later or on another thread. Once, while
// no other thread uses Foundation.
void InstallFoundationHooks();

// Gives operation queues a short time to finish, so that a crash there comes in the line that
// caused it.
void AwaitOperations();

}  // namespace bridgefuzz::hooks

#endif  // PROJECT_HOOKS_FOUNDATION_HOOKS_H_
