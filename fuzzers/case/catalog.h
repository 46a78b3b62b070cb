#ifndef FUZZERS_CASE_CATALOG_H_
#define FUZZERS_CASE_CATALOG_H_

// The classes and scripts that a project adds to the words of a case.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/operands.h"

namespace bridgefuzz {

// What may be passed for one parameter.
struct Parameter {
  FormSet forms = {};
  std::optional<int32_t> instance_of = {};  // An index into Catalog::classes, for an object.
};

// kUnretained is for an `assign` delegate: it is the caller's duty to keep the arguments alive for
// as long as the receiver, so the harness does that.
enum class Keeping : uint8_t { kNo, kYes, kUnretained };

// A method, or a script. A script's first argument stands where a method has its receiver.
struct Routine {
  std::string name;
  Keeping keeps = Keeping::kNo;
  bool raises = false;
  // Of a method, empty until reflection has filled it in, unless the project lists them.
  std::vector<Parameter> parameters = {};
  std::string file = {};  // Of a script.
};

struct ProjectClass {
  std::string name;
  bool main_thread_only = false;
  bool extendable = true;
  std::vector<Routine> methods = {};
};

struct Catalog {
  bool empty() const { return classes.empty() && scripts.empty(); }
  // Null if the class does not list it.
  const Routine* FindMethod(int32_t cls, int32_t selector) const;

  std::vector<ProjectClass> classes = {};
  std::vector<Routine> scripts = {};
  std::vector<std::string> selectors = {};  // Of all classes, each once. SetCatalog() fills it in.
};

// A process has one project. It is set before any case is read, and before threads start.
const Catalog& TheCatalog();
void SetCatalog(Catalog catalog);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CATALOG_H_
