#ifndef BRIDGES_BUILTIN_PROJECT_CLASSES_H_
#define BRIDGES_BUILTIN_PROJECT_CLASSES_H_

// A project's classes, as the Objective-C runtime has them.

#include <cstdint>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// Checks the catalog against reflection, and gives it the parameters that the project left out.
// Ends the process with exit code 2 if the project is at fault.
void ReflectOnProject();

// Gives a name in the ledger to a new instance of a class of the catalog, or of a JS subclass.
void TrackInstance(NameId name, int32_t cls, void* object);
void CreateInstance(NameId name, int32_t cls);

// For a method that keeps its arguments unretained.
void RetainArguments(const Action& invocation);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_PROJECT_CLASSES_H_
