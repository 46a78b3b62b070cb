#include "project/foundation/supplement.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

namespace bridgefuzz::foundation {
namespace {

// The words of each kind of entry, by their subject: entries["properties"]["NSArray"].
using Entries = std::map<std::string, std::map<std::string, std::set<std::string>>>;

Entries ReadEntries(std::istream& text) {
  Entries entries = {
      {"properties", {}}, {"methods", {}}, {"factories", {}}, {"enum", {}}, {"nullable", {}}};
  std::set<std::string>* words = nullptr;
  for (std::string line; std::getline(text, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream rest(line);
    if (std::string kind, subject; !line.starts_with(' ') && rest >> kind >> subject)
      words = entries.contains(kind) ? &entries[kind][subject] : nullptr;
    if (words == nullptr) throw std::runtime_error("the supplement has a stray line: " + line);
    words->insert(std::istream_iterator<std::string>(rest), {});
  }
  if (words == nullptr) throw std::runtime_error("the supplement is missing or empty");
  return entries;
}

bool IsUpper(char letter) { return std::isupper(static_cast<unsigned char>(letter)) != 0; }

// "isValid" gives "valid".
std::string WithoutIs(const std::string& getter) {
  if (!getter.starts_with("is") || !IsUpper(getter[2])) return getter;
  std::string name = getter.substr(2);
  if (!IsUpper(name[1])) name[0] = static_cast<char>(std::tolower(name[0]));
  return name;
}

// Empty if the class has none.
std::string SetterIn(const api::Interface& cls, const std::string& name, bool of_class) {
  std::string setter = "set" + name + ":";
  setter[3] = static_cast<char>(std::toupper(setter[3]));
  const bool exists = std::ranges::any_of(cls.methods, [&](const api::Method& method) {
    return method.selector == setter && method.is_class_method == of_class;
  });
  return exists ? setter : "";
}

void AddProperties(api::Interface& cls, const std::set<std::string>& listed,
                   const std::set<std::string>& excepted) {
  for (const api::Method& method : cls.methods) {
    const bool of_class = method.is_class_method;
    const std::string sign = of_class ? "+" : "";
    const std::string& getter = method.selector;
    const bool is_declared = std::ranges::any_of(cls.properties, [&](const api::Property& other) {
      return other.getter == getter && other.is_class_property == of_class;
    });
    if (is_declared || !method.parameters.empty() || method.result.kind == api::TypeKind::kVoid ||
        excepted.contains(sign + getter)) {
      continue;
    }
    const std::string name = listed.contains(sign + getter) ? getter : WithoutIs(getter);
    const std::string setter = SetterIn(cls, name, of_class);
    const bool is_listed = listed.contains(sign + name) || (of_class && listed.contains("+*"));
    if (is_listed || !setter.empty()) {
      cls.properties.push_back(
          {.name = name, .getter = getter, .setter = setter, .is_class_property = of_class});
    }
  }
}

// Apple's blocks are nonnull, but for those of setters, completion handlers, and a listed few.
void RequireBlocks(api::Method& method) {
  if (method.selector.starts_with("set") || method.selector.ends_with("ompletionHandler:")) return;
  for (api::Parameter& parameter : method.parameters) {
    if (parameter.type.kind == api::TypeKind::kBlock &&
        parameter.type.nullability == api::Nullability::kUnspecified) {
      parameter.type.nullability = api::Nullability::kNonnull;
    }
  }
}

}  // namespace

void Supplement(api::Api& api, std::istream& text) {
  Entries entries = ReadEntries(text);
  for (api::Interface& protocol : api.protocols) {
    if (entries["properties"].contains("<" + protocol.name + ">"))
      AddProperties(protocol, entries["properties"]["<" + protocol.name + ">"], {});
  }
  for (api::Interface& cls : api.classes) {
    AddProperties(cls, entries["properties"][cls.name], entries["methods"][cls.name]);
    for (api::Method& method : cls.methods) {
      if (!entries["nullable"][cls.name].contains(method.selector)) RequireBlocks(method);
      for (const std::string& start : entries["factories"][cls.name])
        method.result.is_instancetype |=
            method.is_class_method && method.selector.starts_with(start);
    }
  }
  for (api::Enum& enumeration : api.enums) {
    if (enumeration.name.starts_with('_')) enumeration.name.erase(0, 1);
    for (const auto& [name, firsts] : entries["enum"]) {
      if (!enumeration.enumerators.empty() && firsts.contains(enumeration.enumerators.front().name))
        enumeration.name = name;
    }
  }
}

}  // namespace bridgefuzz::foundation
