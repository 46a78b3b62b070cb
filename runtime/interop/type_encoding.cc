#include "runtime/interop/type_encoding.h"

#include <algorithm>
#include <array>

namespace bridge {
namespace {

using Kind = Type::Kind;

struct Scalar {
  char code;
  Kind kind;
  size_t size;
};

// A 64-bit `long` is written `q`, so `l` always has 32 bits.
constexpr auto kScalars = std::to_array<Scalar>({
    {'v', Kind::kVoid, 0},        {'B', Kind::kBool, 1},        {'c', Kind::kSigned, 1},
    {'s', Kind::kSigned, 2},      {'i', Kind::kSigned, 4},      {'l', Kind::kSigned, 4},
    {'q', Kind::kSigned, 8},      {'C', Kind::kUnsigned, 1},    {'S', Kind::kUnsigned, 2},
    {'I', Kind::kUnsigned, 4},    {'L', Kind::kUnsigned, 4},    {'Q', Kind::kUnsigned, 8},
    {'f', Kind::kFloat, 4},       {'d', Kind::kFloat, 8},       {'*', Kind::kCString, 8},
    {'#', Kind::kClass, 8},       {':', Kind::kSelector, 8},    {'?', Kind::kUnsupported, 0},
    {'D', Kind::kUnsupported, 0}, {'t', Kind::kUnsupported, 0}, {'T', Kind::kUnsupported, 0},
});
static_assert(sizeof(void*) == 8);

constexpr std::string_view kQualifiers = "rnNoORV|A";
constexpr std::string_view kDigits = "0123456789";

Type Unsupported() { return {.encoding = "D"}; }

Type PointerSized(Kind kind, std::string encoding) {
  return {.kind = kind, .size = 8, .alignment = 8, .encoding = std::move(encoding)};
}

size_t RoundUp(size_t size, size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

std::string Encodings(const std::vector<Type>& types) {
  std::string encodings;
  for (const Type& type : types) encodings += type.encoding;
  return encodings;
}

Type LayOutStruct(std::string_view tag, std::vector<Type> fields) {
  Type type = {.kind = Kind::kStruct, .tag = std::string(tag)};
  for (Type& field : fields) {
    if (field.size == 0) return Unsupported();
    field.offset = RoundUp(type.size, field.alignment);
    type.size = field.offset + field.size;
    type.alignment = std::max(type.alignment, field.alignment);
  }
  type.size = RoundUp(type.size, type.alignment);
  if (type.size == 0 || type.size > kMaxTypeSize) return Unsupported();
  type.encoding = "{" + type.tag + "=" + Encodings(fields) + "}";
  type.members = std::move(fields);
  return type;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  // Types up to `closer`, which it consumes, or to the end if there is none.
  std::optional<std::vector<Type>> ParseList(std::optional<char> closer, size_t depth) {
    std::vector<Type> types;
    while (closer ? !Take(*closer) : !rest_.empty()) {
      if (!SkipQuoted()) return std::nullopt;  // A field's name.
      std::optional<Type> type = Parse(depth);
      if (!type) return std::nullopt;
      types.push_back(std::move(*type));
      TakeWhile("+-");
      TakeWhile(kDigits);  // Its offset in the frame.
    }
    return types;
  }

 private:
  std::optional<Type> Parse(size_t depth) {
    TakeWhile(kQualifiers);
    if (rest_.empty() || depth > kMaxTypeDepth) return std::nullopt;
    const char code = rest_.front();
    rest_.remove_prefix(1);
    if (code == '@' && Take('?')) return ParseBlock(depth + 1);
    if (code == '@') return ParseObject();
    if (code == '^') return ParsePointer(depth + 1);
    if (code == '[') return ParseArray(depth + 1);
    if (code == '{') return ParseAggregate('}', depth + 1);
    if (code == '(') return Discard(ParseAggregate(')', depth + 1));
    if (code == 'j') return Discard(Parse(depth + 1));
    if (code == '!') return Discard(ParseVector(depth + 1));
    // What follows a bit field's first number in GCC's form reads as one more field.
    if (code == 'b')
      return TakeWhile(kDigits).empty() ? std::nullopt : std::optional(Unsupported());

    const auto* scalar = std::ranges::find(kScalars, code, &Scalar::code);
    if (scalar == kScalars.end()) return std::nullopt;
    if (scalar->kind == Kind::kUnsupported) return Unsupported();
    return Type{.kind = scalar->kind,
                .size = scalar->size,
                .alignment = std::max<size_t>(scalar->size, 1),
                .encoding = {code}};
  }

  std::optional<Type> ParseObject() {
    const std::string_view from = rest_;
    if (!SkipQuoted()) return std::nullopt;
    Type type = PointerSized(Kind::kObject, "@");
    if (from.starts_with('"')) type.tag = from.substr(1, from.find_first_of("\"<", 1) - 1);
    if (!type.tag.empty()) type.with_classes = "@\"" + type.tag + "\"";
    return type;
  }

  std::optional<Type> ParseBlock(size_t depth) {
    Type type = PointerSized(Kind::kBlock, "@?");
    if (!Take('<')) return type;
    std::optional<std::vector<Type>> signature = ParseList('>', depth);
    if (!signature || signature->size() < 2) return std::nullopt;
    type.encoding += "<" + Encodings(*signature) + ">";
    type.members = std::move(*signature);
    type.with_classes = "@?<";
    for (const Type& member : type.members) type.with_classes += member.FullEncoding();
    type.with_classes += ">";
    return type;
  }

  std::optional<Type> ParsePointer(size_t depth) {
    std::optional<Type> target = Parse(depth);
    if (!target) return std::nullopt;
    Type type = PointerSized(Kind::kPointer, "^" + target->encoding);
    type.with_classes = "^" + target->FullEncoding();
    type.members.push_back(std::move(*target));
    return type;
  }

  std::optional<Type> ParseArray(size_t depth) {
    size_t count = 0;
    for (const char digit : TakeWhile(kDigits)) {
      count = std::min((count * 10) + (digit - '0'), kMaxTypeSize + 1);
    }
    std::optional<Type> element = Parse(depth);
    if (!element || !Take(']')) return std::nullopt;
    const size_t size = count * element->size;
    if (size == 0 || size > kMaxTypeSize) return Unsupported();
    Type type = {.kind = Kind::kArray,
                 .size = size,
                 .alignment = element->alignment,
                 .encoding = "[" + std::to_string(count) + element->encoding + "]"};
    type.members.push_back(std::move(*element));
    return type;
  }

  std::optional<Type> ParseAggregate(char closer, size_t depth) {
    const size_t end = rest_.find_first_of(std::string{'=', closer});
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view tag = rest_.substr(0, end);
    rest_.remove_prefix(end);
    Take('=');
    std::optional<std::vector<Type>> fields = ParseList(closer, depth);
    if (!fields) return std::nullopt;
    return LayOutStruct(tag, std::move(*fields));
  }

  // GCC's "![16,16i]".
  std::optional<Type> ParseVector(size_t depth) {
    if (!Take('[')) return std::nullopt;
    TakeWhile("0123456789,");
    std::optional<Type> element = Parse(depth);
    return Take(']') ? element : std::nullopt;
  }

  static std::optional<Type> Discard(const std::optional<Type>& type) {
    return type ? std::optional(Unsupported()) : std::nullopt;
  }

  bool Take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view TakeWhile(std::string_view allowed) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(allowed));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // False if a quotation starts here and never ends.
  bool SkipQuoted() {
    if (!Take('"')) return true;
    const size_t end = rest_.find('"');
    if (end != std::string_view::npos) rest_.remove_prefix(end + 1);
    return end != std::string_view::npos;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<std::vector<Type>> ParseTypes(std::string_view encoding) {
  if (encoding.empty() || encoding.size() > kMaxEncodingLength) return std::nullopt;
  return Parser(encoding).ParseList(std::nullopt, 0);
}

}  // namespace bridge
