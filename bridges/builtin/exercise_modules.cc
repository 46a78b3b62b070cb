#include "bridges/builtin/exercise_modules.h"

namespace bridgefuzz {

std::vector<Script> ExerciseModules() {
  return {
#include "bridges/builtin/exercises.inc"
  };
}

}  // namespace bridgefuzz
