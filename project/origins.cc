#include "project/origins.h"

#include <algorithm>
#include <utility>

namespace bridgefuzz {

bool Takes(const Routine& routine, int32_t cls) {
  return std::ranges::any_of(routine.parameters, [cls](const Parameter& parameter) {
    return std::ranges::count(parameter.instance_of, cls) > 0;
  });
}

bool Produces(const ProjectClass& source, int32_t cls) {
  const auto takes = [cls](const Routine& routine) { return Takes(routine, cls); };
  return std::ranges::count(source.methods, cls, &Routine::result) > 0 &&
         std::ranges::none_of(source.methods, takes) && std::ranges::none_of(source.makers, takes);
}

std::set<int32_t> Makeable(const Catalog& catalog) {
  std::set<int32_t> made;
  const auto can_call = [&made](const Routine& routine) {
    return std::ranges::all_of(routine.parameters, [&made](const Parameter& parameter) {
      return parameter.forms != FormSet{Form::kObject} || parameter.instance_of.empty() ||
             std::ranges::any_of(parameter.instance_of,
                                 [&](int32_t cls) { return made.contains(cls); });
    });
  };
  for (size_t before = SIZE_MAX; std::exchange(before, made.size()) != made.size();) {
    for (int32_t index = 0; index < std::ssize(catalog.classes); ++index) {
      const ProjectClass& cls = catalog.classes[index];
      if (cls.has_plain_init || std::ranges::any_of(cls.makers, can_call)) made.insert(index);
      if (!made.contains(index)) continue;
      for (const Routine& method : cls.methods) {
        if (method.result && Produces(cls, *method.result) && can_call(method))
          made.insert(*method.result);
      }
    }
  }
  return made;
}

}  // namespace bridgefuzz
