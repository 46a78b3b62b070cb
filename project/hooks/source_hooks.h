#ifndef PROJECT_HOOKS_SOURCE_HOOKS_H_
#define PROJECT_HOOKS_SOURCE_HOOKS_H_

namespace bridgefuzz::hooks {

// Returns false if the object is no timer source that a case has made.
bool NoteSourceSuspension(void* object, int change);

// Ends the timer sources that the project's code has released, as libdispatch would. Says whether
// there were any.
bool EndReleasedSources();

// Those that remain never fire again.
void AbandonSources();

}  // namespace bridgefuzz::hooks

#endif  // PROJECT_HOOKS_SOURCE_HOOKS_H_
