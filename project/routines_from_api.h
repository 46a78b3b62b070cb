#ifndef PROJECT_ROUTINES_FROM_API_H_
#define PROJECT_ROUTINES_FROM_API_H_

// How cases call a declared method, and how a stub answers it.

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "fuzzers/case/catalog.h"
#include "project/api.h"
#include "project/parameters_from_api.h"

namespace bridgefuzz {

bool IsAmong(std::string_view name, const auto& names) {
  return std::ranges::find(names, name) != std::ranges::end(names);
}

// A method, with the class or protocol that declares it.
struct Member {
  const api::Method* method;
  const api::Interface* declarer;
};

// `result` is the class of the catalog that it returns. Throws std::invalid_argument with the
// reason if cases cannot call it.
Routine RoutineFor(const Member& member, std::optional<int32_t> result, const TypeTable& types);

ProjectClass::Stub StubFor(const api::Interface& protocol, const std::vector<Member>& members);

}  // namespace bridgefuzz

#endif  // PROJECT_ROUTINES_FROM_API_H_
