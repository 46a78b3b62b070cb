#include "project/parameters_from_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <stdexcept>
#include <utility>

#include "fuzzers/case/value_types.h"

namespace bridgefuzz {
namespace {

bool NameEndsWith(std::string name, std::initializer_list<std::string_view> endings) {
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return std::ranges::any_of(endings,
                             [&name](std::string_view end) { return name.ends_with(end); });
}

// Those of an enum, or for options none, each and all.
std::vector<int32_t> NumbersOf(const api::Type& type, const api::Api& api) {
  const auto found = std::ranges::find(api.enums, type.name, &api::Enum::name);
  if (type.name.empty() || found == api.enums.end()) return {};
  std::set<int32_t> numbers;
  int32_t all = 0;
  for (const api::Enumerator& enumerator : found->enumerators) {
    if (!std::in_range<int32_t>(enumerator.value)) continue;
    numbers.insert(static_cast<int32_t>(enumerator.value));
    all |= static_cast<int32_t>(enumerator.value);
  }
  if (found->is_options) numbers.insert({0, all});
  return {numbers.begin(), numbers.end()};
}

// What an object must be: of its class, and of its protocols.
std::set<std::string> KindsOf(const api::Type& type) {
  std::set<std::string> kinds;
  if (!type.name.empty() && type.name != "NSObject") kinds.insert(type.name);
  for (const std::string& protocol : type.protocols) {
    if (protocol != "NSObject") kinds.insert(ProtocolKind(protocol));
  }
  return kinds;
}

std::vector<int32_t> ClassesThatAre(const std::set<std::string>& kinds, const TypeTable& types) {
  std::vector<int32_t> classes;
  for (int32_t index = 0; index < std::ssize(types.kinds_of_classes); ++index) {
    if (std::ranges::includes(types.kinds_of_classes[index], kinds)) classes.push_back(index);
  }
  return classes;
}

// The JavaScript values that the bridge turns into such an object.
FormSet LiteralsThatAre(const std::set<std::string>& kinds, const api::Api& api) {
  constexpr auto kLiterals =
      std::to_array<std::pair<Form, const char*>>({{Form::kString, "NSString"},
                                                   {Form::kNumber, "NSNumber"},
                                                   {Form::kData, "NSData"},
                                                   {Form::kArray, "NSArray"},
                                                   {Form::kDictionary, "NSDictionary"}});
  FormSet forms;
  for (const auto& [form, name] : kLiterals) {
    std::set<std::string> own = {name};
    // A collection may hold an object that can do neither.
    if (!kHoldingForms.Has(form)) {
      for (const char* protocol : {"NSCopying", "NSCoding", "NSSecureCoding"})
        own.insert(ProtocolKind(protocol));
    } else {
      own.insert(ProtocolKind("NSFastEnumeration"));
    }
    const auto extended = std::ranges::find(api.classes, name, &api::Interface::name);
    if (extended != api.classes.end()) {
      for (const std::string& protocol : extended->protocols) own.insert(ProtocolKind(protocol));
    }
    if (std::ranges::includes(own, kinds)) forms.Add(form);
  }
  return forms;
}

void FitElements(const api::Type& collection, const TypeTable& types, Parameter& parameter) {
  if (collection.parts.empty()) return;
  const std::set<std::string> kinds = KindsOf(collection.parts.back());
  if (collection.name == "NSArray" && kinds == std::set<std::string>{"NSString"}) {
    parameter.forms = {Form::kValue};
    parameter.value_type = kArrayOfStrings;
  }
  if (!kinds.empty()) parameter.instance_of = ClassesThatAre(kinds, types);
  parameter.holds_objects = collection.parts.back().kind == api::TypeKind::kObject &&
                            (kinds.empty() || !parameter.instance_of.empty());
}

void FitObject(const api::Type& type, const TypeTable& types, Parameter& parameter) {
  const std::set<std::string> kinds = KindsOf(type);
  // A string or a number that is observed, or told of something, would be a mistake of the
  // caller's.
  const bool has_identity =
      kinds.empty() &&
      NameEndsWith(parameter.name, {"object", "observer", "target", "delegate", "owner", "sender"});
  if (!has_identity) parameter.forms = LiteralsThatAre(kinds, types.api);
  if (kinds.empty()) return parameter.forms.Add(Form::kObject);
  if (type.name == "NSArray" || type.name == "NSDictionary")
    return FitElements(type, types, parameter);

  parameter.instance_of = ClassesThatAre(kinds, types);
  parameter.holds_objects = !parameter.instance_of.empty();
  if (parameter.holds_objects) parameter.forms.Add(Form::kObject);
  if (std::ranges::count(kValueClasses, type.name) > 0) {
    parameter.forms.Add(Form::kValue);
    parameter.value_type = type.name;
  }
}

void FitBlock(const api::Type& type, Parameter& parameter) {
  parameter.forms = {Form::kBlock};
  const api::Type& result = type.parts.at(0);
  parameter.returns_object = result.kind == api::TypeKind::kObject && KindsOf(result).empty() &&
                             result.nullability == api::Nullability::kNonnull;
  for (int32_t i = 1; i < std::ssize(type.parts); ++i) {
    if (type.parts[i].kind == api::TypeKind::kBlock && type.parts[i].parts.size() == 1)
      parameter.continuations.push_back(i - 1);
  }
}

void FitDispatchObject(const api::Type& type, Parameter& parameter) {
  if (!type.name.starts_with("dispatch_queue")) return;
  const bool is_concurrent = NameEndsWith(parameter.name, {"concurrentqueue"}) ||
                             type.name.find("concurrent") != std::string::npos;
  parameter.forms = {Form::kValue};
  parameter.value_type = is_concurrent ? kConcurrentQueue : kSerialQueue;
}

}  // namespace

std::string ProtocolKind(std::string_view protocol) { return fmt::format("<{}>", protocol); }

bool CanCross(const api::Type& type) {
  return type.kind != api::TypeKind::kOther &&
         (type.kind != api::TypeKind::kBlock || std::ranges::all_of(type.parts, CanCross));
}

Parameter ParameterFor(const api::Parameter& declared, bool of_setter, const TypeTable& types) {
  using enum api::TypeKind;
  const api::Type& type = declared.type;
  Parameter parameter = {.may_be_kept = !declared.no_escape, .name = declared.name};
  // Most methods do not expect nil, but a setter does unless it says otherwise.
  bool takes_nil = type.nullability == api::Nullability::kNullable ||
                   (of_setter && type.nullability == api::Nullability::kUnspecified);
  switch (CanCross(type) ? type.kind : kOther) {
    case kBool:
      parameter.numbers = {0, 1};
      [[fallthrough]];
    case kEnum:
    case kInteger:
    case kFloat:
      if (type.kind == kEnum) parameter.numbers = NumbersOf(type, types.api);
      parameter.forms = {Form::kNumber};
      return parameter;
    case kStruct:
      parameter.forms = {Form::kStruct};
      return parameter;
    case kObject:
      FitObject(type, types, parameter);
      break;
    case kDispatchObject:
      FitDispatchObject(type, parameter);
      break;
    case kClass:
      if (!type.protocols.empty()) break;
      parameter.forms = {Form::kValue};
      parameter.value_type = kClassValue;
      break;
    case kSelector:
      parameter.forms = {Form::kSelector};
      break;
    case kBlock:
      FitBlock(type, parameter);
      break;
    case kCString:
      if (type.spelling.starts_with("const ")) parameter.forms = {Form::kString};
      break;
    case kPointer:
      if (type.nullability == api::Nullability::kNonnull) break;
      takes_nil |=
          declared.name == "context" || (!type.parts.empty() && type.parts[0].name == "NSError");
      break;
    case kOther:
      takes_nil = false;
      break;
    case kVoid:
      break;
  }
  if (takes_nil) parameter.forms.Add(Form::kNil);
  if (parameter.forms.empty())
    throw std::invalid_argument(fmt::format("a case cannot make a `{}` for it", type.spelling));
  // Every object has these keys.
  if (NameEndsWith(declared.name, {"keypath", "keypaths"}))
    parameter.strings = {"description", "hash"};
  return parameter;
}

}  // namespace bridgefuzz
