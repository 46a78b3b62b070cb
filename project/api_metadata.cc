#include "project/api_metadata.h"

#include <algorithm>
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

std::string EncodingsOf(const std::vector<api::Parameter>& parameters) {
  std::string encodings;
  for (const api::Parameter& parameter : parameters) encodings += EncodingInList(parameter.type);
  return encodings;
}

MethodDeclaration RowOf(const api::Method& method, const api::Interface& declarer, bool accessors) {
  // The bridge does not call a method with an unknown result.
  const std::string result = method.is_variadic ? "?" : method.result.encoding;
  MethodDeclaration row = {.class_name = {},
                           .selector = (method.is_class_method ? "+" : "-") + method.selector,
                           .types = result + "@:" + EncodingsOf(method.parameters),
                           .result = OwnershipOr(Ownership::kByConvention, method.ownership)};
  for (size_t i = 0; i < method.parameters.size(); ++i) {
    if (method.parameters[i].consumed) row.consumed.push_back(i);
  }
  for (const api::Property& property : declarer.properties) {
    if (accessors && property.getter == method.selector &&
        property.is_class_property == method.is_class_method) {
      row.accessor = true;
      row.property = property.name;
      row.setter = property.setter;
    }
  }
  return row;
}

void AddMethodsOf(const api::Interface& cls, const api::Api& api, bool accessors,
                  std::vector<MethodDeclaration>& rows) {
  std::vector<const api::Interface*> declarers = {&cls};
  for (const api::Interface& protocol : api.protocols) {
    // The bridge has its own rows for NSObject's methods.
    if (protocol.name != "NSObject" && std::ranges::count(cls.protocols, protocol.name) > 0)
      declarers.push_back(&protocol);
  }
  std::set<std::string> added;
  for (const api::Interface* declarer : declarers) {
    for (const api::Method& method : declarer->methods) {
      MethodDeclaration row = RowOf(method, *declarer, accessors);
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

bridge::Metadata MetadataOf(const api::Api& api, bool accessors) {
  bridge::Metadata metadata;
  for (const api::Interface& cls : api.classes) AddMethodsOf(cls, api, accessors, metadata.methods);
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
