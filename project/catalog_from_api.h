#ifndef PROJECT_CATALOG_FROM_API_H_
#define PROJECT_CATALOG_FROM_API_H_

// Decides from headers what cases can make and call. docs/projects.md gives the rules.

#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/catalog.h"
#include "project/api.h"
#include "project/project.h"

namespace bridgefuzz {

inline constexpr std::string_view kLeftOutByFile = "the project file leaves it out";

// The catalog has each class of `listed`, declared or not, and none of `left_out`.
Catalog CatalogOf(const api::Api& api, const std::vector<std::string>& listed,
                  const std::vector<std::string>& left_out, std::vector<LeftOut>& omissions);

// "-[Cache put:]"
std::string MethodTitle(bool of_class, std::string_view cls, std::string_view selector);

// Whether a case could not tell a class of this name from a word of its own.
bool IsCaseWord(std::string_view name);

}  // namespace bridgefuzz

#endif  // PROJECT_CATALOG_FROM_API_H_
