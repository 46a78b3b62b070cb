// What native code must get from an `offer`, by the table of conversions in docs/scripts.md.
// bridges/builtin/exercises/support/offers.js makes the values.

#include "fuzzers/model/offers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "fuzzers/model/checks.h"
#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// Nothing if the value must be refused.
using Described = std::optional<std::string>;

// Stands for any description.
constexpr std::string_view kAnything = "*";

template <typename... Parts>
std::string BytesOf(Parts... parts) {
  std::string bytes;
  (bytes.append(std::bit_cast<std::array<char, sizeof(Parts)>>(parts).data(), sizeof(Parts)), ...);
  return bytes;
}

std::string DescribeBytes(std::string_view bytes) {
  return fmt::format("bytes({:02x})",
                     fmt::join(std::vector<uint8_t>(bytes.begin(), bytes.end()), ""));
}

bool IsIntegerType(OfferType type) { return type <= OfferType::kUint64; }

// It is cut towards zero and clamped to 64 bits. 2^63 is what NSNotFound is rounded to.
uint64_t BitsOfNumber(double number, OfferType type) {
  using enum OfferType;
  const bool has_sign = type == kInt8 || type == kInt16 || type == kInt32 || type == kInt64;
  if (std::isnan(number)) return 0;
  if (type == kBool) return number != 0;
  if (number == 0x1p63 || (has_sign && number > 0x1p63)) return INT64_MAX;
  if (number >= 0x1p64) return UINT64_MAX;
  return number >= 0 ? static_cast<uint64_t>(number)
                     : static_cast<int64_t>(std::max(number, -0x1p63));
}

// A narrower type gets the low bits.
std::string DescribeBits(uint64_t bits, OfferType type) {
  switch (type) {
    case OfferType::kBool:
      return bits != 0 ? "true" : "false";
    case OfferType::kInt8:
      return fmt::to_string(static_cast<int8_t>(bits));
    case OfferType::kUint8:
      return fmt::to_string(static_cast<uint8_t>(bits));
    case OfferType::kInt16:
      return fmt::to_string(static_cast<int16_t>(bits));
    case OfferType::kUint16:
      return fmt::to_string(static_cast<uint16_t>(bits));
    case OfferType::kInt32:
      return fmt::to_string(static_cast<int32_t>(bits));
    case OfferType::kUint32:
      return fmt::to_string(static_cast<uint32_t>(bits));
    case OfferType::kInt64:
      return fmt::to_string(static_cast<int64_t>(bits));
    default:
      return fmt::to_string(bits);
  }
}

class Offer {
 public:
  explicit Offer(const Action& action)
      : x_(action.arguments[0]),
        kind_(action.As<OfferKind>(1)),
        type_(action.As<OfferType>(2)),
        way_(action.As<OfferWay>(3)),
        n_(action.arguments[4]) {}

  struct Expected {
    bool is_refused;
    std::vector<std::string> deliveries;
  };

  Expected Expect() const {
    const Described value = Value();
    switch (way_) {
      case OfferWay::kPlaceholder:
      case OfferWay::kReadOnly:
        return {true, {}};
      case OfferWay::kResult:  // Native code has run already, and gets zeroes.
        return {!value && kind_ != kUndefined, {value && kind_ != kUndefined ? *value : Zero()}};
      case OfferWay::kElement: {  // Native code looks at the array afterwards. An odd N's is
                                  // immutable.
        const bool is_written = value && n_ % 2 == 0;
        const std::string element = value == "nil" ? "null" : value.value_or("");
        return {!is_written, {is_written ? element : R"("before")"}};
      }
      default:
        break;
    }
    if (!value) return {true, {}};
    if (way_ == OfferWay::kInitializer) return {false, {std::string(offers::kAllocation), *value}};
    if (way_ == OfferWay::kEcho) return {false, {*value, Echo(*value)}};
    const bool is_byte = type_ == OfferType::kInt8 || type_ == OfferType::kUint8;
    const bool is_unseen =
        way_ == OfferWay::kReference && is_byte && value == fmt::to_string(offers::kUnwritten);
    return is_unseen ? Expected{false, {}} : Expected{false, {*value}};
  }

 private:
  using enum OfferKind;

  bool IsNil() const { return kind_ == kUndefined || kind_ == kNull; }
  bool IsText() const { return kind_ == kString || kind_ == kBoxedString; }
  bool IsBoolean() const { return kind_ == kBoolean || kind_ == kBoxedBoolean; }
  std::string Text() const { return fmt::format("é{}", n_); }

  std::optional<double> Number() const {
    if (IsBoolean()) return n_ & 1;
    switch (kind_) {
      case kInteger:
      case kBoxedNumber:
        return n_;
      case kNegative:
        return -1.0 - n_;
      case kFraction:
        return n_ + 0.5;
      case kWide:
        return n_ * 1e9 + 40'200;
      case kHuge:
        return n_ * 0x1p62;
      case kNegativeHuge:
        return (-1.0 - n_) * 0x1p62;
      case kNan:
        return NAN;
      case kInfinity:
        return INFINITY;
      default:
        return std::nullopt;
    }
  }

  // A `huge-bigint` is so many times 2^63.
  int Halves() const { return n_ & 3; }

  std::optional<uint64_t> Bits() const {
    if (kind_ == kBigint) return int64_t{n_} - 5;
    if (kind_ == kHugeBigint && type_ == OfferType::kBool) return Halves();
    if (kind_ == kHugeBigint) return static_cast<uint64_t>(Halves()) << 63U;
    const std::optional<double> number = Number();
    return number ? std::optional(BitsOfNumber(*number, type_)) : std::nullopt;
  }

  // What lies at the address that the value stands for.
  std::optional<std::string> Memory() const {
    switch (kind_) {
      case kTypedArray:
      case kBuffer:
      case kDataView:
      case kPointer:
      case kReference:
        return BytesOf(n_, 0);
      case kStruct:
        return BytesOf(static_cast<double>(n_), 1.0);
      case kOtherStruct:
        return BytesOf(uint64_t{static_cast<uint32_t>(n_)}, uint64_t{1});
      default:
        return std::nullopt;
    }
  }

  Described AsObject() const {
    if (IsNil()) return "nil";
    if (IsText()) return fmt::format("\"{}\"", Text());
    if (IsBoolean()) return (n_ & 1) != 0 ? "true" : "false";
    if (const std::optional<double> number = Number()) return fmt::to_string(*number);
    switch (kind_) {
      case kBigint:
        return fmt::to_string(n_ - 5.0);
      case kHugeBigint:
        return Halves() < 2 ? Described(fmt::to_string(Halves() * 0x1p63)) : std::nullopt;
      case kDate:
        return fmt::format("date({})", n_);
      case kArray:
        return fmt::format(R"([{}, "s"])", n_);
      case kTypedArray:
        return type_ == OfferType::kArray ? fmt::format("[{}, 0]", n_)
                                          : DescribeBytes(BytesOf(n_, 0));
      case kBuffer:
      case kDataView:
        return DescribeBytes(BytesOf(n_, 0));
      case kObject:
        return fmt::format(R"({{"key": {}}})", n_);
      case kFields:
        return fmt::format(R"({{"x": {}}})", n_);
      case kBadFields:
        return fmt::format(R"({{"x": {}, "y": "s"}})", n_);
      case kMap:
        return fmt::format(R"({{"boxed": 1, "s": 2, {0}: 3, [{0}]: 4, date({0}): 5, null: 6}})",
                           n_);
      case kFunction:
        return "{}";
      case kClass:
        return "class(FuzzObject)";
      case kProtocol:
        return "protocol(NSCopying)";
      case kWrapper:
      case kProxy:
      case kHandle:
        return fmt::format("object({})", x_);
      default:
        return std::nullopt;
    }
  }

  Described AsPointer() const {
    if (IsNil()) return "nil";
    if (kind_ == kHandle || kind_ == kQueue) return std::string(kAnything);
    if (type_ == OfferType::kCString && IsText()) return DescribeBytes(Text());
    // Only a call lends memory to a Reference that has none.
    const bool is_call = way_ != OfferWay::kResult && way_ != OfferWay::kReference;
    if (kind_ == kLooseReference && type_ == OfferType::kIntPointer && is_call)
      return fmt::format("at({})", n_);
    const std::optional<std::string> memory = Memory();
    if (!memory) return std::nullopt;
    if (type_ == OfferType::kCString) return DescribeBytes(memory->substr(0, memory->find('\0')));
    std::array<char, sizeof(int32_t)> first = {};
    memory->copy(first.data(), first.size());
    return fmt::format("at({})", std::bit_cast<int32_t>(first));
  }

  Described AsStruct() const {
    if (kind_ == kStruct) return fmt::format("({}, 1)", n_);
    if (kind_ == kFields) return fmt::format("({}, 0)", n_);
    return kind_ == kObject ? Described("(0, 0)") : std::nullopt;
  }

  Described Value() const {
    const auto nil_or = [this](bool fits, const std::string& described) -> Described {
      if (IsNil()) return "nil";
      return fits ? Described(described) : std::nullopt;
    };
    const std::optional<double> number = Number();
    switch (type_) {
      case OfferType::kFloat:
        return number ? Described(fmt::to_string(static_cast<float>(*number))) : std::nullopt;
      case OfferType::kDouble:
        return number ? Described(fmt::to_string(*number)) : std::nullopt;
      case OfferType::kObject:
      case OfferType::kArray:
        return AsObject();
      case OfferType::kClass:
        return nil_or(kind_ == kClass, "class(FuzzObject)");
      case OfferType::kSelector:
        return nil_or(IsText(), fmt::format("\"{}\"", Text()));
      case OfferType::kBlock:
        return nil_or(kind_ == kFunction, fmt::format("block({})", n_ ^ offers::kBlockArgument));
      case OfferType::kCString:
      case OfferType::kPointer:
      case OfferType::kIntPointer:
        return AsPointer();
      case OfferType::kStruct:
        return AsStruct();
      default:
        const std::optional<uint64_t> bits = Bits();
        return bits ? Described(DescribeBits(*bits, type_)) : std::nullopt;
    }
  }

  // What comes of passing a result on. One of 64 bits has been rounded to a double meanwhile.
  std::string Echo(const std::string& first) const {
    if (type_ != OfferType::kInt64 && type_ != OfferType::kUint64) return first;
    const uint64_t bits = Bits().value_or(0);
    const double rounded = type_ == OfferType::kInt64
                               ? static_cast<double>(static_cast<int64_t>(bits))
                               : static_cast<double>(bits);
    return DescribeBits(BitsOfNumber(rounded, type_), type_);
  }

  std::string Zero() const {
    if (IsIntegerType(type_)) return DescribeBits(0, type_);
    if (type_ == OfferType::kStruct) return "(0, 0)";
    return type_ == OfferType::kFloat || type_ == OfferType::kDouble ? "0" : "nil";
  }

  const NameId x_;
  const OfferKind kind_;
  const OfferType type_;
  const OfferWay way_;
  const int32_t n_;
};

}  // namespace

std::string_view WhyNotOffered(const Action& offer) {
  const auto kind = offer.As<OfferKind>(1);
  const auto type = offer.As<OfferType>(2);
  const auto way = offer.As<OfferWay>(3);
  const bool is_object = type == OfferType::kObject || type == OfferType::kArray;
  if (is_object && kind == OfferKind::kPointer)
    return "a Pointer passes for the object at its address";
  if ((is_object && kind == OfferKind::kThrowingFields) ||
      (type == OfferType::kBlock && kind == OfferKind::kClass))
    return "it would throw only once native code uses it";
  if (way == OfferWay::kElement && type != OfferType::kObject) return "an element is an object";
  const bool is_pointer = type >= OfferType::kCString && type <= OfferType::kIntPointer;
  return way == OfferWay::kEcho && is_pointer ? "the memory may not outlast the call" : "";
}

std::optional<offers::Mismatch> offers::Judge(const Action& offer, const Reply& reply,
                                              std::span<const std::string> deliveries) {
  const Offer::Expected expected = Offer(offer).Expect();
  const auto word = [&](size_t i) {
    return offer.spec().arguments[i].ChoiceWord(offer.arguments[i]);
  };
  const auto mismatch = [&](std::string_view rule, const std::string& what, std::string wanted) {
    return Mismatch{rule, fmt::format("{} as {}, by {}, {}", word(1), word(2), word(3), what),
                    std::move(wanted)};
  };
  const auto listed = [](std::span<const std::string> texts) {
    return texts.empty() ? "nothing" : fmt::to_string(fmt::join(texts, ", then "));
  };
  const bool was_refused = reply.status != Reply::Status::kReturned;
  const auto matches = [](const std::string& found, const std::string& wanted) {
    return found == wanted || (wanted == kAnything && found != "nil");
  };
  if (reply.number != 0) {
    return mismatch("two values share properties", "has a property of another such value",
                    "no property");
  }
  if (was_refused != expected.is_refused) {
    return mismatch(was_refused ? "a valid value was refused" : "an invalid value was accepted",
                    was_refused ? "was refused: " + reply.text : "was not refused",
                    was_refused ? "no exception" : "an exception");
  }
  if (std::ranges::equal(deliveries, expected.deliveries, matches)) return std::nullopt;
  return mismatch(
      was_refused ? "a refused value reached native code" : "native code got another value",
      fmt::format("{} native code got {}", was_refused ? "was refused, yet" : "was accepted, and",
                  listed(deliveries)),
      listed(expected.deliveries));
}

void CheckOffer(World& world, const Frame& frame, const Reply& reply) {
  if (const auto mismatch = offers::Judge(frame.action, reply, frame.deliveries)) {
    world.Fail({Check::kResult, mismatch->rule, mismatch->found, std::nullopt, mismatch->expected});
  }
}

}  // namespace bridgefuzz
