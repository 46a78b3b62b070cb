#ifndef PROJECT_PARAMETERS_FROM_API_H_
#define PROJECT_PARAMETERS_FROM_API_H_

// The arguments that a declared parameter may be given.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/catalog.h"
#include "project/api.h"

namespace bridgefuzz {

struct TypeTable {
  const api::Api& api;
  // For each class of the catalog: its name, its ancestors' and the ProtocolKind() of what it
  // adopts.
  std::vector<std::set<std::string>> kinds_of_classes = {};
};

std::string ProtocolKind(std::string_view protocol);

// Whether the bridge can convert a value of the type.
bool CanCross(const api::Type& type);

// Throws std::invalid_argument with the reason if a case has nothing to give it.
Parameter ParameterFor(const api::Parameter& declared, bool of_setter, const TypeTable& types);

}  // namespace bridgefuzz

#endif  // PROJECT_PARAMETERS_FROM_API_H_
