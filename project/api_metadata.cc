#include "project/api_metadata.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <string>
#include <utility>

namespace bridgefuzz {
namespace {

using bridge::MethodDeclaration;
using bridge::Ownership;

Ownership OwnershipOr(Ownership otherwise, api::ResultOwnership declared) {
  if (declared == api::ResultOwnership::kByConvention) return otherwise;
  return declared == api::ResultOwnership::kRetained ? Ownership::kRetained
                                                     : Ownership::kNotRetained;
}

// With the name of its class. The bridge would take a pointer to an object of none for an
// NSError**.
std::string EncodingOf(const api::Type& type) {
  if (type.kind == api::TypeKind::kObject && !type.name.empty()) return "@\"" + type.name + "\"";
  if (type.kind == api::TypeKind::kBlock && !type.parts.empty()) {
    std::string encoding = "@?<" + EncodingOf(type.parts.front()) + "@?";
    for (const api::Type& part : type.parts | std::views::drop(1)) encoding += EncodingOf(part);
    return encoding + ">";
  }
  if (type.encoding != "^@") return EncodingInList(type);
  const bool is_named = !type.parts.empty() && !type.parts.front().name.empty();
  return "^@\"" + (is_named ? type.parts.front().name : "NSObject") + "\"";
}

bool RequiresBlocks(const api::Method& method) {
  bool has_block = false;
  for (const api::Parameter& parameter : method.parameters) {
    if (parameter.type.kind != api::TypeKind::kBlock) continue;
    if (parameter.type.nullability != api::Nullability::kNonnull) return false;
    has_block = true;
  }
  return has_block;
}

// As a primitive, a mutable string could not be changed, and a decimal number would be rounded.
bool WrapsResult(const api::Method& method) {
  return (method.is_class_method && method.result.is_instancetype) ||
         method.result.name == "NSMutableString" || method.result.name == "NSDecimalNumber";
}

std::string EncodingsOf(const std::vector<api::Parameter>& parameters) {
  std::string encodings;
  for (const api::Parameter& parameter : parameters) encodings += EncodingOf(parameter.type);
  return encodings;
}

MethodDeclaration RowOf(const api::Method& method, const api::Interface& declarer) {
  // The bridge does not call a method with an unknown result.
  const std::string result = method.is_variadic ? "?" : method.result.encoding;
  MethodDeclaration row = {.class_name = {},
                           .selector = (method.is_class_method ? "+" : "-") + method.selector,
                           .types = result + "@:" + EncodingsOf(method.parameters),
                           .result = OwnershipOr(Ownership::kByConvention, method.ownership),
                           .requires_blocks = RequiresBlocks(method),
                           .wraps_result = WrapsResult(method)};
  for (size_t i = 0; i < method.parameters.size(); ++i) {
    if (method.parameters[i].consumed) row.consumed.push_back(i);
  }
  for (const api::Property& property : declarer.properties) {
    if (property.getter == method.selector &&
        property.is_class_property == method.is_class_method) {
      row.is_property = true;
      row.property = property.name;
      row.setter = property.setter;
    }
  }
  return row;
}

void AddMethodsOf(const api::Interface& cls, const api::Api& api,
                  std::vector<MethodDeclaration>& rows) {
  std::vector<const api::Interface*> declarers = {&cls};
  for (const api::Interface& protocol : api.protocols) {
    // Most protocols adopt NSObject, whose methods a class inherits with their rows.
    const bool is_inherited = protocol.name == "NSObject" && !cls.ancestors.empty();
    if (!is_inherited && std::ranges::count(cls.protocols, protocol.name) > 0)
      declarers.push_back(&protocol);
  }
  std::set<std::string> added;
  for (const api::Interface* declarer : declarers) {
    for (const api::Method& method : declarer->methods) {
      MethodDeclaration row = RowOf(method, *declarer);
      row.class_name = cls.name;
      if (added.insert(row.selector).second) rows.push_back(std::move(row));
    }
  }
}

// The class and its ancestors, nearest first.
std::vector<std::string> LineageOf(const std::string& name, const api::Api& api) {
  std::vector<std::string> lineage = {name};
  const auto cls = std::ranges::find(api.classes, name, &api::Interface::name);
  if (cls != api.classes.end()) std::ranges::copy(cls->ancestors, std::back_inserter(lineage));
  return lineage;
}

const MethodDeclaration* NearestRow(const std::vector<MethodDeclaration>& rows,
                                    const MethodDeclaration& wanted, const api::Api& api) {
  for (const std::string& name : LineageOf(wanted.class_name, api)) {
    const auto found = std::ranges::find_if(rows, [&](const MethodDeclaration& row) {
      return row.selector == wanted.selector && row.class_name == name;
    });
    if (found != rows.end()) return &*found;
  }
  return nullptr;
}

MethodDeclaration Merged(MethodDeclaration row, const MethodDeclaration* overriding) {
  if (overriding == nullptr) return row;
  if (!overriding->types.empty()) row.types = overriding->types;
  if (overriding->result != Ownership::kByConvention) row.result = overriding->result;
  row.accessor |= overriding->accessor;
  return row;
}

}  // namespace

bridge::Metadata MetadataOf(const api::Api& api) {
  bridge::Metadata metadata;
  for (const api::Interface& cls : api.classes) AddMethodsOf(cls, api, metadata.methods);
  for (const api::Interface& protocol : api.protocols) {
    for (const api::Method& method : protocol.methods)
      metadata.methods.emplace_back(RowOf(method, protocol)).class_name = "<" + protocol.name + ">";
  }
  for (const api::Function& function : api.functions) {
    const bool consumes = std::ranges::any_of(function.parameters, &api::Parameter::consumed);
    if (function.is_variadic || consumes) continue;
    metadata.functions.push_back(
        {.name = function.name,
         .types = function.result.encoding + EncodingsOf(function.parameters),
         .result = OwnershipOr(Ownership::kNotRetained, function.ownership)});
  }
  for (const api::Constant& constant : api.constants) {
    if (constant.type.kind != api::TypeKind::kOther)
      metadata.constants.push_back({constant.name, constant.type.encoding});
  }
  for (const api::Struct& record : api.structs)
    metadata.structs.push_back({record.name, record.encoding, record.fields});
  for (const api::Enum& enumeration : api.enums) {
    metadata.enums.push_back({enumeration.name, {}});
    for (const auto& [name, value] : enumeration.enumerators)
      metadata.enums.back().members.push_back({name, value});
  }
  return metadata;
}

std::vector<MethodDeclaration> OverrideMethods(std::vector<MethodDeclaration> declared,
                                               const std::vector<MethodDeclaration>& overriding,
                                               const api::Api& api) {
  std::vector<MethodDeclaration> rows;
  for (const MethodDeclaration& row : overriding) {
    const MethodDeclaration* beneath = NearestRow(declared, row, api);
    if (beneath != nullptr && beneath->class_name == row.class_name) continue;
    rows.push_back(beneath != nullptr ? Merged(*beneath, &row) : row);
    rows.back().class_name = row.class_name;
  }
  for (MethodDeclaration& row : declared) {
    const MethodDeclaration* above = NearestRow(overriding, row, api);
    rows.push_back(Merged(std::move(row), above));
  }
  return rows;
}

}  // namespace bridgefuzz
