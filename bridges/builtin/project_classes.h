#ifndef BRIDGES_BUILTIN_PROJECT_CLASSES_H_
#define BRIDGES_BUILTIN_PROJECT_CLASSES_H_

// Instances of a project's classes.

#include <cstdint>
#include <functional>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// Gives a name in the ledger to an instance of a class of the catalog, or with `is_extended` of a
// JS subclass. Returns false, having done nothing, if it is no such thing or has a name.
bool TrackInstance(NameId name, int32_t cls, bool is_extended, void* object);
// The same for what `init` has made. Unless a header declares the class, a failure is the project's
// fault, and ends the process with exit code 2.
bool TrackNewInstance(NameId name, int32_t cls, bool is_extended, void* object);
void CreateInstance(NameId name, int32_t cls);

// For a method that keeps its arguments unretained. Does nothing if `keeper` names no object.
void RetainArguments(NameId keeper, const Action& call);

// Calls `work` in an autorelease pool. Records an NSException as a Reply, and then returns false.
bool RunReportingExceptions(const std::function<void()>& work);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_PROJECT_CLASSES_H_
