#ifndef HOST_MAIN_THREAD_CHECK_H_
#define HOST_MAIN_THREAD_CHECK_H_

// An instance of a project's `mainThreadOnly` class, or of a subclass, must be deallocated on the
// main thread. For cases the model checks that, and for scripts and specs this does.

#include <filesystem>

namespace bridgefuzz {

// Call it once, before any script runs. The first breach for each class is printed. It is also
// appended to `record`, unless that is empty: the name of the class on a line, and then the stack.
void StartMainThreadCheck(const std::filesystem::path& record);

bool MainThreadCheckHasFailed();

}  // namespace bridgefuzz

#endif  // HOST_MAIN_THREAD_CHECK_H_
