#ifndef RUNTIME_INTEROP_SUBCLASS_MEMBERS_H_
#define RUNTIME_INTEROP_SUBCLASS_MEMBERS_H_

#include <optional>
#include <vector>

#include "runtime/interop/overrides.h"

namespace bridge {

// What a script says of a subclass. `protocols` and `exposed_methods` may be undefined.
struct SubclassDescription {
  Class superclass;
  v8::Local<v8::Object> members;
  v8::Local<v8::Value> protocols;
  v8::Local<v8::Value> exposed_methods;
};

struct SubclassMembers {
  std::vector<Protocol*> protocols;
  std::vector<Override> overrides;
};

// Matches the script's members with the methods of the superclass, of the protocols, and those it
// exposes. Nothing if it throws.
std::optional<SubclassMembers> MatchMembers(const IsolateLock& lock,
                                            const SubclassDescription& description);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_SUBCLASS_MEMBERS_H_
