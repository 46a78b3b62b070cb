#ifndef RUNTIME_INTEROP_TYPE_ENCODING_H_
#define RUNTIME_INTEROP_TYPE_ENCODING_H_

// Objective-C type encodings, as Apple's compiler and GCC write them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bridge {

struct Type {
  enum class Kind : uint8_t {
    kVoid,
    kBool,
    kSigned,
    kUnsigned,
    kFloat,  // Or double, by its size.
    kCString,
    kObject,
    kClass,
    kSelector,
    kBlock,        // members: its result and parameters, the block first, if the encoding has them.
    kPointer,      // members: what it points to.
    kStruct,       // members: its fields.
    kArray,        // members: its element, of which there are `size / members[0].size`.
    kUnsupported,  // Unions, bit fields, vectors, opaque structs, and whatever contains one.
  };

  Kind kind = Kind::kUnsupported;
  size_t size = 0;
  size_t alignment = 1;
  size_t offset = 0;     // Within the struct that it is a field of.
  std::string tag = {};  // Of a struct, or the class of an object if the encoding names one.
  std::vector<Type> members = {};

  // Without qualifiers, offsets and quoted names. It parses to an equal type, but for
  // the names of classes.
  std::string encoding = {};

  // The same with those names.
  const std::string& FullEncoding() const { return with_classes.empty() ? encoding : with_classes; }
  std::string with_classes = {};
};

inline constexpr size_t kMaxEncodingLength = 16384;
inline constexpr size_t kMaxTypeDepth = 32;
inline constexpr size_t kMaxTypeSize = 65536;  // A larger one is unsupported.

// A method's encoding is its result and then each parameter. Nothing if it is malformed, empty or
// past a limit.
std::optional<std::vector<Type>> ParseTypes(std::string_view encoding);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_TYPE_ENCODING_H_
