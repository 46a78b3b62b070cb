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

bool Parameter::Accepts(const Operand& operand, std::optional<int32_t> cls) const {
  const auto among = [](const std::vector<int32_t>& legal, std::optional<int32_t> found) {
    return legal.empty() || std::ranges::count(legal, found) > 0;
  };
  if (!forms.Has(operand.form)) return false;
  // Without a header, `numbers` are a guess, which a stored case need not have followed.
  if (operand.form == Form::kNumber) return name.empty() || among(numbers, operand.value);
  return !operand.is_named || (holds_objects && among(instance_of, cls));
}

int32_t Catalog::IndexOf(const Routine& method) const {
  return static_cast<int32_t>(std::ranges::find(selectors, method.name) - selectors.begin());
}

const Catalog& TheCatalog() { return Storage(); }

void SetCatalog(Catalog catalog) {
  for (const ProjectClass& cls : catalog.classes) {
    for (const std::vector<Routine>* list : {&cls.methods, &cls.makers, &cls.class_methods}) {
      for (const Routine& method : *list) {
        if (std::ranges::count(catalog.selectors, method.name) > 0) continue;
        catalog.selectors.push_back(method.name);
      }
    }
  }
  Storage() = std::move(catalog);
}

}  // namespace bridgefuzz
