#ifndef PROJECT_API_H_
#define PROJECT_API_H_

// What a set of Objective-C headers declares. It says what the compiler saw, and draws no
// conclusions about fuzzing.

#include <cstdint>
#include <string>
#include <vector>

namespace bridgefuzz::api {

enum class Nullability : uint8_t { kUnspecified, kNullable, kNonnull };

enum class TypeKind : uint8_t {
  kOther,  // A union, an array, a vector, a function pointer or a va_list.
  kVoid,
  kBool,  // BOOL or bool.
  kInteger,
  kEnum,
  kFloat,
  kObject,
  kDispatchObject,  // With and without ARC. `name` is the typedef, such as dispatch_queue_t.
  kClass,
  kSelector,
  kBlock,
  kStruct,
  kCString,
  kPointer,
};

struct Type {
  TypeKind kind = TypeKind::kOther;
  std::string spelling = {};  // As written, for messages.
  // As the bridge reads it: BOOL is B, a block has its signature, a dispatch object is a pointer,
  // and what cannot be passed is `?`.
  std::string encoding = {};
  // The class of an object, empty for `id`, or the name of an enum or struct. A type parameter is
  // its bound.
  std::string name = {};
  bool is_instancetype = false;
  std::vector<std::string> protocols = {};
  Nullability nullability = Nullability::kUnspecified;
  // An object's type arguments, a pointer's pointee, or a block's result and then its parameters.
  std::vector<Type> parts = {};
};

struct Parameter {
  std::string name = {};
  Type type = {};
  bool consumed = false;  // ns_consumed
  bool no_escape = false;
};

enum class ResultOwnership : uint8_t { kByConvention, kRetained, kNotRetained };

// How a property holds its value. One that names none gets the compiler's default.
enum class Holding : uint8_t { kStrong, kCopy, kWeak, kAssign };

struct Property {
  std::string name = {};
  std::string getter = {};
  std::string setter = {};  // Empty if it is read-only.
  Holding holding = Holding::kStrong;
  bool is_class_property = false;
  bool names_holding = false;
};

// The accessors that a property declares are methods too.
struct Method {
  std::string selector = {};
  bool is_class_method = false;
  Type result = {};
  std::vector<Parameter> parameters = {};
  ResultOwnership ownership = ResultOwnership::kByConvention;
  bool is_initializer = false;  // Of the init family, as the compiler decides it.
  bool is_designated = false;
  bool is_variadic = false;
  bool is_unavailable = false;
  bool is_deprecated = false;
  bool is_optional = false;   // In a protocol.
  std::string category = {};  // The one that declares it, if any.
  std::string location = {};  // FILE:LINE
};

// A class with its categories and extensions merged in, or a protocol.
struct Interface {
  std::string name = {};
  std::vector<std::string> ancestors = {};  // Of a class, its superclass first.
  std::vector<std::string> protocols = {};  // Those that it names, and those that they do.
  std::vector<Method> methods = {};         // Without inherited ones.
  std::vector<Property> properties = {};
  // The class is declared elsewhere, as Foundation's are, and only its categories are listed.
  bool is_foreign = false;
  bool is_unavailable = false;
  bool is_final = false;       // objc_subclassing_restricted
  bool is_main_actor = false;  // NS_SWIFT_UI_ACTOR
  bool is_sendable = false;    // NS_SWIFT_SENDABLE
  std::string location = {};
};

struct Enumerator {
  std::string name = {};
  int64_t value = 0;
};

struct Enum {
  std::string name = {};  // Empty if it has neither a tag nor a typedef.
  bool is_options = false;
  std::vector<Enumerator> enumerators = {};
};

struct Function {
  std::string name = {};
  Type result = {};
  std::vector<Parameter> parameters = {};
  ResultOwnership ownership = ResultOwnership::kByConvention;
  bool is_variadic = false;
};

struct Constant {
  std::string name = {};
  Type type = {};
};

struct Struct {
  std::string name = {};
  std::string encoding = {};
  std::vector<std::string> fields = {};
};

// A header that does not compile. Nothing of it is listed.
struct Failure {
  std::string header = {};
  std::string diagnostics = {};
};

// Each list is in the order of declaration. `enums` and `protocols` also hold the foreign ones that
// a listed declaration names.
struct Api {
  std::vector<Interface> classes = {};
  std::vector<Interface> protocols = {};
  std::vector<Enum> enums = {};
  std::vector<Function> functions = {};
  std::vector<Constant> constants = {};
  std::vector<Struct> structs = {};
  std::vector<Failure> failures = {};
  std::vector<std::string> inputs = {};  // Every file that was read, the system's too. Sorted.
};

}  // namespace bridgefuzz::api

#endif  // PROJECT_API_H_
