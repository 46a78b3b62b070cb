#ifndef RUNTIME_INTEROP_FOUNDATION_DESCRIPTION_H_
#define RUNTIME_INTEROP_FOUNDATION_DESCRIPTION_H_

// What this platform's headers declare of Foundation. project/foundation writes the definitions as
// the runtime is built. They are constant data, so a process pays only for the rows that it uses.
// Each row stands for the declaration of bridge.h that has the same fields.

#include <cstdint>
#include <span>
#include <string_view>

#include "bridge.h"

namespace bridge::foundation {

struct Method {
  std::string_view name;  // The selector, with its + or -.
  std::string_view class_name;
  const char* types;
  const char* property;  // Empty unless it is the getter of one.
  const char* setter;
  Ownership result;
  uint32_t consumed;  // One bit for each parameter.
  bool requires_blocks;
  bool wraps_result;
};

// A function or a constant, which the library may turn out not to have.
struct Symbol {
  std::string_view name;
  const char* types;
  Ownership result;
};

struct Struct {
  const char* name;
  const char* type;
  std::string_view fields;  // Each is followed by a space.
};

struct Enumerator {
  std::string_view name;
  std::string_view enumeration;
  int64_t value;
};

// These three are sorted by name.
extern const std::span<const Method> kMethods;
extern const std::span<const Symbol> kFunctions;
extern const std::span<const Symbol> kConstants;

extern const std::span<const Struct> kStructs;
extern const std::span<const Enumerator> kEnumerators;  // In the order of declaration.

// The Objective-C runtime has only the protocols that some code mentions, so this mentions all.
void* ProtocolNamed(std::string_view name);

}  // namespace bridge::foundation

#endif  // RUNTIME_INTEROP_FOUNDATION_DESCRIPTION_H_
