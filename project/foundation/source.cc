#include "project/foundation/source.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "project/api_metadata.h"

namespace bridgefuzz::foundation {
namespace {

std::string Enumerated(bridge::Ownership ownership) {
  return fmt::format("Ownership{{{}}}", static_cast<int>(ownership));
}

std::string Table(std::string_view type, std::string_view name, const std::string& rows) {
  return fmt::format(
      "constexpr {0} k{1}Rows[] = {{\n{2}}};\n"
      "constinit const std::span<const {0}> k{1} = k{1}Rows;\n\n",
      type, name, rows);
}

std::string MethodTable(std::vector<bridge::MethodDeclaration> methods) {
  std::ranges::stable_sort(methods, {}, &bridge::MethodDeclaration::selector);
  std::string rows;
  for (const bridge::MethodDeclaration& row : methods) {
    uint32_t consumed = 0;
    for (const size_t index : row.consumed) consumed |= 1U << index;
    rows += fmt::format("{{{:?}, {:?}, {:?}, {:?}, {:?}, {}, {}, {}, {}}},\n", row.selector,
                        row.class_name, row.types, row.property, row.setter, Enumerated(row.result),
                        consumed, row.requires_blocks, row.wraps_result);
  }
  return Table("Method", "Methods", rows);
}

std::string SymbolTables(bridge::Metadata metadata) {
  std::ranges::sort(metadata.functions, {}, &bridge::FunctionDeclaration::name);
  std::ranges::sort(metadata.constants, {}, &bridge::ConstantDeclaration::name);
  std::string functions;
  for (const bridge::FunctionDeclaration& row : metadata.functions)
    functions += fmt::format("{{{:?}, {:?}, {}}},\n", row.name, row.types, Enumerated(row.result));
  std::string constants;
  for (const bridge::ConstantDeclaration& row : metadata.constants)
    constants += fmt::format("{{{:?}, {:?}, {{}}}},\n", row.name, row.type);
  return Table("Symbol", "Functions", functions) + Table("Symbol", "Constants", constants);
}

std::string TypeTables(const bridge::Metadata& metadata) {
  std::string structs;
  for (const bridge::StructDeclaration& row : metadata.structs) {
    structs +=
        fmt::format("{{{:?}, {:?}, \"{} \"}},\n", row.name, row.type, fmt::join(row.fields, " "));
  }
  std::string enumerators;
  for (const bridge::EnumDeclaration& row : metadata.enums) {
    for (const auto& [name, value] : row.members) {
      enumerators += fmt::format("{{{:?}, {:?}, static_cast<int64_t>({}U)}},\n", name, row.name,
                                 static_cast<uint64_t>(value));
    }
  }
  return Table("Struct", "Structs", structs) + Table("Enumerator", "Enumerators", enumerators);
}

std::string ProtocolFunction(const api::Api& api) {
  std::string text = "void* ProtocolNamed(std::string_view name) {\n";
  for (const api::Interface& protocol : api.protocols) {
    if (!protocol.is_unavailable)
      text += fmt::format("  if (name == \"{0}\") return @protocol({0});\n", protocol.name);
  }
  return text + "  return nullptr;\n}\n";
}

}  // namespace

std::string SourceOf(const api::Api& api) {
  const bridge::Metadata metadata = MetadataOf(api);
  return fmt::format(
      "// Written by describe_foundation.\n\n"
      "#import <Foundation/Foundation.h>\n\n"
      "#include \"runtime/interop/foundation_description.h\"\n\n"
      "namespace bridge::foundation {{\n\n{}{}{}{}\n}}\n",
      MethodTable(metadata.methods), SymbolTables(metadata), TypeTables(metadata),
      ProtocolFunction(api));
}

}  // namespace bridgefuzz::foundation
