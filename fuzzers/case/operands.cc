#include "fuzzers/case/operands.h"

#include <fmt/format.h>

#include "fuzzers/case/action_syntax.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {

std::optional<Operand> ParseOperand(std::string_view word, std::string_view& name) {
  name = {};
  if (EqualsIgnoringCase(word, "nil")) return Operand{Form::kNil};
  if (const auto number = ParseNumber(word)) return Operand{Form::kNumber, false, *number};
  if (IsValidName(word)) {
    name = word;
    return Operand{Form::kObject, true};
  }

  const size_t opening = word.find('(');
  if (opening == std::string_view::npos || !word.ends_with(')')) return std::nullopt;
  const std::optional<Form> form = FindWord<Form>(word.substr(0, opening), kFormNames);
  if (!form || *form < Form::kString) return std::nullopt;
  const std::string_view inside = word.substr(opening + 1, word.size() - opening - 2);
  if (kNumberedForms.Has(*form)) {
    const std::optional<int32_t> number = ParseNumber(inside);
    return number ? std::optional(Operand{*form, false, *number}) : std::nullopt;
  }
  if (inside.empty()) return Operand{*form};
  if (!kHoldingForms.Has(*form) || !IsValidName(inside)) return std::nullopt;
  name = inside;
  return Operand{*form, true};
}

std::string PrintOperand(const Operand& operand, std::string_view name) {
  const std::string_view form = kFormNames[static_cast<size_t>(operand.form)];
  if (operand.form == Form::kNil) return std::string(form);
  std::string inside =
      kNumberedForms.Has(operand.form) ? std::to_string(operand.value) : std::string(name);
  return operand.form < Form::kString ? inside : fmt::format("{}({})", form, inside);
}

std::string InvalidOperandMessage(std::string_view word) {
  return Quote(word) +
         " is not an argument; write a name, a number, nil, string(N), data(N), value(N), "
         "block(X), array(X), dictionary(X), selector() or struct(), without spaces";
}

}  // namespace bridgefuzz
