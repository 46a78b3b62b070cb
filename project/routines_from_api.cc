#include "project/routines_from_api.h"

#include <fmt/format.h>

#include <array>
#include <cctype>
#include <stdexcept>
#include <string>

namespace bridgefuzz {
namespace {

using api::TypeKind;

const api::Property* PropertyOf(const Member& member) {
  for (const api::Property& property : member.declarer->properties) {
    if (property.is_class_property == member.method->is_class_method &&
        IsAmong(member.method->selector, std::array{property.getter, property.setter})) {
      return &property;
    }
  }
  return nullptr;
}

// Empty if cases may call it, given arguments.
std::string WhyNotCalled(const api::Method& method) {
  constexpr auto kOfTheRuntime = std::to_array<std::string_view>(
      {"retainCount", "finalize", "allocWithZone:", "load", "initialize"});
  if (method.is_unavailable) return "it is unavailable";
  if (method.is_variadic) return "it takes any number of arguments";
  if (method.selector.starts_with('_')) return "its name marks it as private";
  if (IsAmong(method.selector, kLifetimeSelectors) || IsAmong(method.selector, kOfTheRuntime))
    return "it is the runtime's to call";
  if (method.selector.starts_with("wait")) return "it may wait for a line that comes later";
  if (method.parameters.size() > kMaxOperands)
    return fmt::format("it has more than {} parameters", kMaxOperands);
  if (std::ranges::any_of(method.parameters, &api::Parameter::consumed))
    return "it consumes an argument";
  if (!CanCross(method.result) || method.result.kind == TypeKind::kDispatchObject)
    return fmt::format("the bridge cannot return `{}`", method.result.spelling);
  return {};
}

bool IsOfRetainedFamily(std::string_view selector) {
  return std::ranges::any_of(std::array{"new", "copy", "mutableCopy"}, [&](std::string_view word) {
    return selector.starts_with(word) &&
           (selector == word || std::islower(selector[word.size()]) == 0);
  });
}

// The encoding that the Objective-C runtime has for a type. Empty unless zero is a value of it.
std::string PlainEncoding(const api::Type& type) {
  if (type.kind == TypeKind::kBlock) return "@?";
  if (type.kind == TypeKind::kPointer) return "^v";
  return type.kind == TypeKind::kOther ? "" : type.encoding;
}

void ApplyHolding(api::Holding holding, Routine& setter) {
  Parameter& parameter = setter.parameters.at(0);
  const bool is_bare = holding == api::Holding::kAssign;
  setter.keeps =
      is_bare && parameter.forms.Has(Form::kObject) ? Keeping::kUnretained : Keeping::kYes;
  parameter.may_be_kept = holding != api::Holding::kWeak;
  if (!is_bare || (parameter.forms.Has(Form::kNumber) && !parameter.forms.Has(Form::kObject)))
    return;
  // Nothing would keep a string or a block alive.
  parameter.forms =
      parameter.forms & FormSet{Form::kObject, Form::kNil, Form::kSelector, Form::kStruct};
  if (parameter.forms.empty()) throw std::invalid_argument("it would not retain its argument");
}

}  // namespace

Routine RoutineFor(const Member& member, std::optional<int32_t> result, const TypeTable& types) {
  const api::Method& method = *member.method;
  if (const std::string reason = WhyNotCalled(method); !reason.empty())
    throw std::invalid_argument(reason);
  const api::Property* property = PropertyOf(member);
  const bool sets = property != nullptr && method.selector == property->setter;
  Routine routine = {
      .name = method.selector,
      .keeps = property == nullptr || method.is_class_method ? Keeping::kUnknown : Keeping::kNo,
      .raises = Raising::kEndsCase,
      .result = result,
      .is_declared = true,
      .is_initializer = method.is_initializer,
      .returns_retained = method.ownership == api::ResultOwnership::kByConvention
                              ? IsOfRetainedFamily(method.selector)
                              : method.ownership == api::ResultOwnership::kRetained,
      .uses_structs = method.result.kind == TypeKind::kStruct};
  for (const api::Parameter& declared : method.parameters) {
    routine.parameters.push_back(ParameterFor(declared, sets, types));
    if (sets) routine.parameters.back().name = property->name;
    routine.uses_structs |= declared.type.kind == TypeKind::kStruct;
    routine.can_be_overridden &=
        declared.type.kind != TypeKind::kPointer && routine.parameters.back().value_type.empty();
  }
  routine.can_be_overridden &=
      method.result.kind != TypeKind::kPointer && method.result.kind != TypeKind::kCString;
  if (sets && !method.is_class_method) ApplyHolding(property->holding, routine);
  return routine;
}

ProjectClass::Stub StubFor(const api::Interface& protocol, const std::vector<Member>& members) {
  ProjectClass::Stub stub = {protocol.name};
  for (const auto [method, declarer] : members) {
    if (method->is_class_method || method->is_initializer) continue;
    std::string types = PlainEncoding(method->result) + "@:";
    bool usable = method->result.kind != TypeKind::kStruct && types.size() > 2;
    for (const api::Parameter& parameter : method->parameters) {
      types += PlainEncoding(parameter.type);
      usable &= parameter.type.kind != TypeKind::kOther;
    }
    if (usable) stub.methods.push_back({method->selector, types});
  }
  return stub;
}

}  // namespace bridgefuzz
