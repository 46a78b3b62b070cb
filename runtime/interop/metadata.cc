#include "runtime/interop/metadata.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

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
  return std::nullopt;
}

const MethodDeclaration* FindMethodDeclaration(Class cls, std::string_view selector) {
  const std::lock_guard lock(TheTable().mutex);
  const Rows<MethodDeclaration>* by_class = Find(TheTable().methods, selector);
  for (; by_class != nullptr && cls != Nil; cls = class_getSuperclass(cls)) {
    if (const MethodDeclaration* method = Find(*by_class, class_getName(cls))) return method;
  }
  return nullptr;
}

const NativeFunctionRow* FindFunction(std::string_view name) {
  return FindLocked(&Table::functions, name);
}

const ConstantDeclaration* FindConstant(std::string_view name) {
  return FindLocked(&Table::constants, name);
}

const StructDeclaration* FindStructByName(std::string_view name) {
  return FindLocked(&Table::structs_by_name, name);
}

const StructDeclaration* FindStructByTag(std::string_view tag) {
  return FindLocked(&Table::structs_by_tag, tag);
}

}  // namespace bridge
