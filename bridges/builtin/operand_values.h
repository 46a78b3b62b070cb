#ifndef BRIDGES_BUILTIN_OPERAND_VALUES_H_
#define BRIDGES_BUILTIN_OPERAND_VALUES_H_

// The arguments of a project's call that native code makes.

#include <cstdint>
#include <string>

#include "fuzzers/case/catalog.h"

namespace bridgefuzz {

// Of `string(number)`.
std::string StringFor(const Parameter& parameter, int32_t number);

// Of `value(number)`. The caller owns it, and gives it to ReleaseValue().
void* NewValueFor(const Parameter& parameter, int32_t number);
void ReleaseValue(void* value);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_OPERAND_VALUES_H_
