#ifndef RUNTIME_OBJC_RELEASE_HOOK_GNU_H_
#define RUNTIME_OBJC_RELEASE_HOOK_GNU_H_

namespace bridge::objc {

// Replaces NSObject's -release and -dealloc, on which the GNU back end builds weak references.
void InstallReleaseHook();

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_RELEASE_HOOK_GNU_H_
