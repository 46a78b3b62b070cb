#include "runtime/interop/metadata.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "runtime/interop/foundation_description.h"
#include "runtime/interop/signature.h"

namespace bridge {
namespace {

// The first row for a key stands.
template <typename Row>
using Rows = std::map<std::string, Row, std::less<>>;

struct Table {
  std::mutex mutex;
  Rows<Rows<MethodDeclaration>> methods;  // By selector, then by class.
  Rows<NativeFunctionRow> functions;
  Rows<ConstantDeclaration> constants;
  Rows<StructDeclaration> structs_by_name;
  Rows<StructDeclaration> structs_by_tag;
  Rows<int64_t> enumerators;
  Rows<std::vector<EnumDeclaration::Member>> enums;
};

Table& TheTable() {
  static auto* const table = new Table();
  return *table;
}

template <typename Row>
const Row* Find(const Rows<Row>& rows, std::string_view key) {
  const auto found = rows.find(key);
  return found == rows.end() ? nullptr : &found->second;
}

template <typename Row>
const Row* FindLocked(Rows<Row> Table::* rows, std::string_view key) {
  const std::lock_guard lock(TheTable().mutex);
  return Find(TheTable().*rows, key);
}

std::optional<std::string> Check(const MethodDeclaration& method) {
  const std::string name = fmt::format("{} {}", method.class_name, method.selector);
  if (!method.selector.starts_with('+') && !method.selector.starts_with('-')) {
    return name + ": a selector starts with + or -";
  }
  const auto parameters = static_cast<size_t>(std::ranges::count(method.selector, ':'));
  if (method.accessor && parameters > 0) return name + ": an accessor takes no argument";
  if (std::ranges::any_of(method.consumed, [&](size_t index) { return index >= parameters; }))
    return name + ": it consumes a parameter that it does not have";
  if (method.types.empty()) return std::nullopt;
  const std::optional<std::vector<Type>> types = ParseTypes(method.types);
  if (types && types->size() == parameters + 3) return std::nullopt;
  return fmt::format("{}: '{}' does not encode a result, '@:' and {} parameters", name,
                     method.types, parameters);
}

std::optional<std::string> Check(const FunctionDeclaration& function) {
  if (function.address == nullptr) return function.name + ": it has no address";
  if (Signature::Of(function.types) != nullptr) return std::nullopt;
  return fmt::format("{}: '{}' is malformed or unsupported", function.name, function.types);
}

std::optional<std::string> Check(const ConstantDeclaration& constant) {
  if (constant.address == nullptr) return constant.name + ": it has no address";
  if (Signature::TypeOf(constant.type) != nullptr) return std::nullopt;
  return fmt::format("{}: '{}' is not one supported type", constant.name, constant.type);
}

std::optional<std::string> Check(const StructDeclaration& declared) {
  const Type* type = Signature::TypeOf(declared.type);
  if (type != nullptr && type->kind == Type::Kind::kStruct &&
      type->members.size() == declared.fields.size()) {
    return std::nullopt;
  }
  return fmt::format("{}: '{}' is not a struct of {} fields", declared.name, declared.type,
                     declared.fields.size());
}

template <typename Row>
std::optional<std::string> CheckAll(const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    if (std::optional<std::string> problem = Check(row)) return problem;
  }
  return std::nullopt;
}

template <typename Row>
auto Described(std::span<const Row> rows, std::string_view name) {
  return std::ranges::equal_range(rows, name, {}, &Row::name);
}

bool IsAddress(const Type& type) {
  using enum Type::Kind;
  return type.kind == kObject || type.kind == kBlock || type.kind == kPointer ||
         type.kind == kCString;
}

// Whether a header tells more of a type than reflection does, and agrees on how it is passed.
bool TellsMore(const Type& declared, const Type& reflected) {
  using enum Type::Kind;
  switch (declared.kind) {
    case kBool:
      return reflected.size == 1;
    case kBlock:
      return IsAddress(reflected);
    case kObject:
      return reflected.kind == kObject;
    case kPointer:  // To a BOOL or an object. Or a dispatch queue, which on macOS is an object.
      return reflected.kind == kObject ||
             (IsAddress(reflected) &&
              (declared.members.front().kind == kBool || declared.members.front().kind == kObject));
    default:
      return false;
  }
}

// A subclass may give one of Foundation's selectors other types, and a header may be wrong. So the
// method's own types stand, and the header's only add to them.
std::string Refine(const std::string& reflected_types, std::string_view declared_types) {
  if (declared_types.starts_with('?')) return std::string(declared_types);
  const std::optional<std::vector<Type>> reflected = ParseTypes(reflected_types);
  const std::optional<std::vector<Type>> declared = ParseTypes(declared_types);
  if (!reflected || !declared || reflected->size() != declared->size()) return reflected_types;
  std::string types;
  for (size_t i = 0; i < reflected->size(); ++i) {
    const bool tells_more = TellsMore((*declared)[i], (*reflected)[i]);
    types += (tells_more ? *declared : *reflected)[i].FullEncoding();
  }
  return types;
}

MethodDeclaration DescriptionOf(std::span<const std::string> declarers, std::string_view selector,
                                const std::string& reflected_types) {
  const auto rows = Described(foundation::kMethods, selector);
  for (const std::string& declarer : declarers) {
    const auto row = std::ranges::find(rows, declarer, &foundation::Method::class_name);
    if (row == rows.end()) continue;
    MethodDeclaration method = {.class_name = declarer,
                                .selector = std::string(selector),
                                .types = Refine(reflected_types, row->types),
                                .result = row->result,
                                .requires_blocks = row->requires_blocks,
                                .property = row->property,
                                .setter = row->setter,
                                .is_property = *row->property != '\0',
                                .wraps_result = row->wraps_result};
    for (size_t i = 0; (row->consumed >> i) != 0; ++i) {
      if (((row->consumed >> i) & 1U) != 0) method.consumed.push_back(i);
    }
    return method;
  }
  return {.class_name = {}, .selector = std::string(selector), .types = reflected_types};
}

const MethodDeclaration* FindMethodRow(std::span<const std::string> declarers,
                                       std::string_view selector) {
  const std::lock_guard lock(TheTable().mutex);
  const Rows<MethodDeclaration>* by_class = Find(TheTable().methods, selector);
  for (size_t i = 0; by_class != nullptr && i < declarers.size(); ++i) {
    if (const MethodDeclaration* method = Find(*by_class, declarers[i])) return method;
  }
  return nullptr;
}

// Foundation's functions and constants join the table at their first use. Declare() refuses one
// that the library lacks, or whose types cannot be passed.
void DeclareSymbol(std::string_view name) {
  const auto address = [name] { return dlsym(RTLD_DEFAULT, std::string(name).c_str()); };
  for (const foundation::Symbol& row : Described(foundation::kFunctions, name))
    std::ignore = Declare({.functions = {{std::string(name), row.types, address(), row.result}}});
  for (const foundation::Symbol& row : Described(foundation::kConstants, name))
    std::ignore = Declare({.constants = {{std::string(name), row.types, address()}}});
}

}  // namespace

std::optional<std::string> Declare(const Metadata& metadata) {
  for (const auto& problem : {CheckAll(metadata.methods), CheckAll(metadata.functions),
                              CheckAll(metadata.constants), CheckAll(metadata.structs)}) {
    if (problem) return problem;
  }
  Table& table = TheTable();
  const std::lock_guard lock(table.mutex);
  for (const auto& row : metadata.methods) table.methods[row.selector].emplace(row.class_name, row);
  for (const auto& row : metadata.functions) {
    table.functions.emplace(row.name, NativeFunctionRow{row, Signature::Of(row.types)});
  }
  for (const auto& row : metadata.constants) table.constants.emplace(row.name, row);
  for (const auto& row : metadata.structs) {
    table.structs_by_name.emplace(row.name, row);
    table.structs_by_tag.emplace(Signature::TypeOf(row.type)->tag, row);
  }
  for (const auto& row : metadata.enums) {
    if (!row.name.empty()) table.enums.emplace(row.name, row.members);
    for (const auto& member : row.members) table.enumerators.emplace(member.name, member.value);
  }
  return std::nullopt;
}

MethodDeclaration DeclarationOf(std::span<const std::string> declarers, std::string_view selector,
                                const std::string& reflected_types) {
  MethodDeclaration described = DescriptionOf(declarers, selector, reflected_types);
  const MethodDeclaration* row = FindMethodRow(declarers, selector);
  if (row == nullptr) return described;
  // What the row leaves unsaid comes from the description.
  MethodDeclaration method = *row;
  if (method.types.empty()) {
    method.types = described.types;
    method.requires_blocks |= described.requires_blocks;
  } else if (method.types.ends_with("^@")) {
    method.types += "\"NSError\"";
  }
  if (method.result == Ownership::kByConvention) method.result = described.result;
  if (!method.accessor && !method.is_property) {
    method.property = described.property;
    method.setter = described.setter;
  }
  method.is_property |= described.is_property;
  method.wraps_result |= described.wraps_result;
  return method;
}

const NativeFunctionRow* FindFunction(std::string_view name) {
  DeclareSymbol(name);
  return FindLocked(&Table::functions, name);
}

const ConstantDeclaration* FindConstant(std::string_view name) {
  DeclareSymbol(name);
  return FindLocked(&Table::constants, name);
}

const StructDeclaration* FindStructByName(std::string_view name) {
  return FindLocked(&Table::structs_by_name, name);
}

const StructDeclaration* FindStructByTag(std::string_view tag) {
  return FindLocked(&Table::structs_by_tag, tag);
}

std::optional<int64_t> FindEnumerator(std::string_view name) {
  if (const int64_t* value = FindLocked(&Table::enumerators, name)) return *value;
  const auto row = std::ranges::find(foundation::kEnumerators, name, &foundation::Enumerator::name);
  return row == foundation::kEnumerators.end() ? std::nullopt : std::optional(row->value);
}

std::vector<EnumDeclaration::Member> FindEnum(std::string_view name) {
  if (const auto* declared = FindLocked(&Table::enums, name)) return *declared;
  std::vector<EnumDeclaration::Member> members;
  for (const foundation::Enumerator& row : foundation::kEnumerators) {
    if (row.enumeration == name && !name.empty())
      members.push_back({std::string(row.name), row.value});
  }
  return members;
}

bool IsOfFoundation(Class cls) {
  static const auto* const names = [] {
    auto* made = new std::set<std::string_view>();
    for (const foundation::Method& method : foundation::kMethods) made->insert(method.class_name);
    return made;
  }();
  return names->contains(class_getName(cls));
}

// GNUstep's own copy of a protocol lacks the optional methods.
Protocol* FindProtocol(const std::string& name) {
  auto* described = static_cast<Protocol*>(foundation::ProtocolNamed(name));
  return described != nullptr ? described : objc_getProtocol(name.c_str());
}

bool EndsInError(const Signature& signature, bool if_unnamed) {
  const std::span<const Type> parameters = signature.parameters();
  if (parameters.empty() || parameters.back().encoding != "^@") return false;
  const std::string& cls = parameters.back().members.front().tag;
  return cls.empty() ? if_unnamed : cls == "NSError";
}

}  // namespace bridge
