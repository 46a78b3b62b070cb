#ifndef PROJECT_ENTRY_H_
#define PROJECT_ENTRY_H_

#include <string>
#include <vector>

#include "project/project.h"
#include "project/schema.h"

namespace bridgefuzz {

// A member of the document, with the path that leads to it. A missing one is null, and so empty.
struct Entry {
  Entry operator[](const std::string& name) const {
    return {value.contains(name) ? value[name] : OrderedJson(), name,
            where.empty() ? name : where + "." + name};
  }
  std::vector<Entry> Members() const {
    std::vector<Entry> members;
    for (const auto& [name, member] : value.items()) {
      members.push_back(
          {member, name, value.is_array() ? where + "[" + name + "]" : where + "." + name});
    }
    return members;
  }
  bool given() const { return !value.is_null(); }
  bool Flag(bool otherwise = false) const { return given() ? value.get<bool>() : otherwise; }
  std::string Text() const { return given() ? value.get<std::string>() : ""; }
  std::vector<std::string> Texts() const {
    return given() ? value.get<std::vector<std::string>>() : std::vector<std::string>();
  }
  [[noreturn]] void Refuse(const std::string& problem) const {
    throw ProjectError(where + ": " + problem);
  }

  OrderedJson value;
  std::string key = {};
  std::string where = {};
};

}  // namespace bridgefuzz

#endif  // PROJECT_ENTRY_H_
