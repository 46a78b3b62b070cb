#include "fuzzers/case/catalog.h"

#include <algorithm>
#include <utility>

namespace bridgefuzz {
namespace {

// Never destroyed: pool threads may still use it while the process exits.
Catalog& Storage() {
  static auto* const catalog = new Catalog;
  return *catalog;
}

}  // namespace

const Routine* Catalog::FindMethod(int32_t cls, int32_t selector) const {
  const std::vector<Routine>& methods = classes[cls].methods;
  const auto found = std::ranges::find(methods, selectors[selector], &Routine::name);
  return found == methods.end() ? nullptr : &*found;
}

const Catalog& TheCatalog() { return Storage(); }

void SetCatalog(Catalog catalog) {
  catalog.selectors.clear();
  for (const ProjectClass& cls : catalog.classes) {
    for (const Routine& method : cls.methods) {
      if (std::ranges::count(catalog.selectors, method.name) > 0) continue;
      catalog.selectors.push_back(method.name);
    }
  }
  Storage() = std::move(catalog);
}

}  // namespace bridgefuzz
