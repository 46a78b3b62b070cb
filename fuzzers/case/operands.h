#ifndef FUZZERS_CASE_OPERANDS_H_
#define FUZZERS_CASE_OPERANDS_H_

// The arguments of a project's methods and scripts, whose number and kinds no row can know.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzers/case/enum_set.h"

namespace bridgefuzz {

inline constexpr size_t kMaxOperands = 6;

enum class Form : uint8_t {
  kAbsent,
  kNil,
  kNumber,
  kObject,
  kString,
  kData,
  kBlock,
  kArray,
  kDictionary,
  kSelector,
  kStruct,
  kValue,
};
using FormSet = EnumSet<Form>;
inline constexpr auto kFormNames =
    std::to_array<std::string_view>({"", "nil", "number", "object", "string", "data", "block",
                                     "array", "dictionary", "selector", "struct", "value"});

inline constexpr FormSet kNumberedForms = {Form::kNumber, Form::kString, Form::kData, Form::kValue};
// JavaScript values, which may hold an object of the case.
inline constexpr FormSet kHoldingForms = {Form::kBlock, Form::kArray, Form::kDictionary};

// `nil`, `3`, `a`, `string(3)`, `block()` or `block(a)`.
struct Operand {
  bool operator==(const Operand&) const = default;

  Form form = Form::kAbsent;
  bool is_named = false;  // `value` is an index into Case::names, and not a number.
  int32_t value = 0;
};

// `name` is what the word mentions, if anything. The caller looks it up.
std::optional<Operand> ParseOperand(std::string_view word, std::string_view& name);
std::string PrintOperand(const Operand& operand, std::string_view name);
std::string InvalidOperandMessage(std::string_view word);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_OPERANDS_H_
