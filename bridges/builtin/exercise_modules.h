#ifndef BRIDGES_BUILTIN_EXERCISE_MODULES_H_
#define BRIDGES_BUILTIN_EXERCISE_MODULES_H_

#include <vector>

#include "bridges/driver/scripts.h"

namespace bridgefuzz {

// The scripts of exercises/, with names such as "exercises/timers.js".
std::vector<Script> ExerciseModules();

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_EXERCISE_MODULES_H_
