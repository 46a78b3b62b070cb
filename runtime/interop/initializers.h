#ifndef RUNTIME_INTEROP_INITIALIZERS_H_
#define RUNTIME_INTEROP_INITIALIZERS_H_

#include <optional>
#include <string>
#include <vector>

#include "runtime/interop/reflection.h"
#include "runtime/threading/values.h"

namespace bridge {

struct Initialization {
  const Member* member;
  std::string selector;
  std::vector<v8::Local<v8::Value>> arguments;
};

// The initializer that a constructor's arguments stand for. `new C({objects: a, forKeys: b})` names
// -initWithObjects:forKeys:, and `new C(a, b)` means the one whose types suit the values best.
// Nothing if it throws, as it does when there is no such initializer or several.
std::optional<Initialization> ChooseInitializer(const IsolateLock& lock, Class cls,
                                                const CallInfo& info);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_INITIALIZERS_H_
