#ifndef FUZZERS_CASE_CATALOG_H_
#define FUZZERS_CASE_CATALOG_H_

// The classes and scripts that a project adds to the words of a case.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/operands.h"

namespace bridgefuzz {

// Instances of these reach JavaScript as primitives, so no case can name one.
inline constexpr std::array kPrimitiveClasses = {"NSString", "NSNumber", "NSDate", "NSNull"};

// A case's own operations make, retain and release objects, so `invoke` sends none of these.
inline constexpr std::array kLifetimeSelectors = {"alloc", "retain", "release", "autorelease",
                                                  "dealloc"};

// What may be passed for one parameter.
struct Parameter {
  // `cls` is that of the object which the operand names, if that is a project's.
  bool Accepts(const Operand& operand, std::optional<int32_t> cls) const;

  FormSet forms = {};
  // Indices into Catalog::classes. Unless it is empty, an object must be of one of them.
  std::vector<int32_t> instance_of = {};
  std::vector<int32_t> numbers = {};      // The legal ones, unless it is empty.
  std::vector<std::string> strings = {};  // What `string(N)` chooses from, unless it is empty.
  std::string value_type = {};            // What `value(N)` makes: one of value_types.h.
  bool holds_objects = true;              // False for a collection of something else.
  bool may_be_kept = true;                // False for a weak property or a noescape block.
  // Of a block: whether it must return an object, and which of its own parameters are blocks
  // without parameters, which it calls.
  bool returns_object = false;
  std::vector<int32_t> continuations = {};
  std::string name = {};  // If a header gives it.
};

// What a routine does with its arguments.
enum class Keeping : uint8_t {
  kNo,
  kYes,  // The receiver may hold them.
  // For an `assign` delegate: it is the caller's duty to keep the arguments alive for as long as
  // the receiver, so the harness does that.
  kUnretained,
  kUnknown,  // Any object of the call may hold any other, and so may a global variable.
};

// What an NSException from a routine means.
enum class Raising : uint8_t {
  kFinding,
  kHarmless,
  // The arguments were a guess. Objects may be left in any state, so the case ends.
  kEndsCase,
};

// A method, or a script. A script's first argument stands where a method has its receiver.
struct Routine {
  std::string name;
  Keeping keeps = Keeping::kNo;
  Raising raises = Raising::kFinding;
  // Of a method, empty until reflection has filled it in, unless a header or the project gives
  // them.
  std::vector<Parameter> parameters = {};
  std::optional<int32_t> result = {};  // An index into Catalog::classes.
  std::string title = {};              // "-[Cache put:]"
  bool is_declared = false;            // In a header, which does not prove that it exists.
  bool is_initializer = false;
  bool returns_retained = false;
  bool uses_structs = false;
  bool can_be_overridden = true;  // By a JS method that passes its arguments on.
  std::string file = {};          // Of a script.
};

struct ProjectClass {
  std::string name;
  bool main_thread_only = false;
  bool extendable = true;
  bool thread_safe = false;
  bool has_plain_init = true;
  bool is_declared = false;  // In a header.
  std::vector<Routine> methods = {};
  std::vector<Routine> makers = {};  // Initializers but `init`, and class methods that make one.
  std::vector<Routine> class_methods = {};
  std::vector<std::string> setup = {};  // Selectors that each instance is sent as it gets its name.

  // A stub is a class that the harness defines. It adopts `protocol`, if there is one, with methods
  // that do nothing and return zero.
  struct Stub {
    struct Method {
      std::string selector;
      std::string types;
    };
    std::string protocol = {};
    std::vector<Method> methods = {};
  };
  std::optional<Stub> stub = {};
};

struct Catalog {
  bool empty() const { return classes.empty() && scripts.empty(); }
  int32_t IndexOf(const Routine& method) const;  // Into `selectors`.

  std::vector<ProjectClass> classes = {};
  std::vector<Routine> scripts = {};
  std::vector<std::string> selectors = {};  // Of all classes, each once. SetCatalog() adds to it.
};

// A process has one project. It is set before any case is read, and before threads start.
const Catalog& TheCatalog();
void SetCatalog(Catalog catalog);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CATALOG_H_
