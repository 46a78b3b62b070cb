#include "fuzzers/case/printer.h"

#include <cstddef>

#include "fuzzers/case/groups.h"
#include "fuzzers/case/repeats.h"

namespace bridgefuzz {
namespace {

void AppendWord(std::string_view word, std::string& text) {
  if (word.empty()) return;
  text += ' ';
  text += word;
}

void AppendAction(const Case& owner, const Action& action, std::string& text) {
  const OperationSpec& spec = action.spec();
  AppendWord(spec.keyword, text);
  for (size_t i = 0; i < spec.arguments.size(); ++i) {
    const int32_t value = action.arguments[i];
    switch (spec.arguments[i].kind) {
      case ArgumentKind::kName:
      case ArgumentKind::kNewName:
        AppendWord(owner.names[value].text, text);
        break;
      case ArgumentKind::kNumber:
        AppendWord(std::to_string(value), text);
        break;
      case ArgumentKind::kChoice:
      case ArgumentKind::kOptional:
      case ArgumentKind::kClass:
      case ArgumentKind::kSelector:
      case ArgumentKind::kScript:
        AppendWord(spec.arguments[i].ChoiceWord(value), text);
        break;
      case ArgumentKind::kThread:
        AppendWord(ThreadName(action.As<Thread>(i)), text);
        break;
      case ArgumentKind::kOperands:
        for (const Operand& operand : action.Operands()) {
          AppendWord(PrintOperand(operand, operand.is_named ? owner.names[operand.value].text : ""),
                     text);
        }
        break;
      case ArgumentKind::kRunning:
        if (value != 0) AppendWord(spec.arguments[i].text, text);
        break;
      case ArgumentKind::kNested:
      case ArgumentKind::kAbsent:
        break;
    }
  }
}

void AppendOperation(const Case& owner, const Operation& operation, std::string& text) {
  constexpr size_t kThreadWidth = 5;
  const size_t end_of_column = text.size() + kThreadWidth;
  text += ThreadName(operation.thread);
  if (operation.runtime) text.append("@").append(owner.names[*operation.runtime].text);
  if (text.size() < end_of_column) text.resize(end_of_column, ' ');
  AppendAction(owner, operation, text);
  if (operation.nested) AppendAction(owner, *operation.nested, text);
}

// `lines` are a group, or one line.
void AppendLines(const Case& owner, std::span<const Operation> lines, std::string& text) {
  const std::string_view indent = lines[0].repeat ? "  " : "";
  const bool is_group = lines.size() > 1;
  if (is_group) text.append(indent).append("together\n");
  for (const Operation& line : lines) {
    text.append(indent).append(is_group ? "  " : "");
    AppendOperation(owner, line, text);
    text += '\n';
  }
  if (!is_group) return;
  if (const Schedule& schedule = owner.schedules[*lines[0].group]; !schedule.empty()) {
    text.append(indent).append("  " + PrintSchedule(schedule) + "\n");
  }
  text.append(indent).append("end\n");
}

}  // namespace

std::string PrintCase(const Case& printed) {
  std::string text = "bridgefuzz " + std::to_string(kFormatVersion) + "\n";
  if (!printed.bridge.empty()) text += "bridge " + printed.bridge + "\n";
  if (!printed.modes.empty()) {
    text += "mode";
    for (const Mode mode : printed.modes) AppendWord(ModeName(mode), text);
    text += '\n';
  }
  if (!printed.engine.empty()) text += "engine " + printed.engine + "\n";
  if (!printed.sanitizer.empty()) text += "sanitizer " + printed.sanitizer + "\n";
  if (printed.strict) text += "strict\n";
  for (size_t i = 0; i < kOptions.size(); ++i) {
    if (printed.options.Has(static_cast<Option>(i))) {
      text.append("option ").append(kOptions[i].keyword).append("\n");
    }
  }
  if (!printed.operations.empty()) text += '\n';
  for (size_t next = 0; next < printed.operations.size();) {
    const std::optional<size_t> repeat = printed.operations[next].repeat;
    if (repeat) text += "repeat " + std::to_string(printed.rounds[*repeat]) + "\n";
    for (const size_t end = next + BlockAt(printed, next).size(); next < end;) {
      const std::span<const Operation> lines = GroupAt(printed, next);
      AppendLines(printed, lines, text);
      next += lines.size();
    }
    if (repeat) text += "end\n";
  }
  return text;
}

std::string PrintSchedule(const Schedule& schedule) {
  std::string text = "schedule";
  for (const Slice& slice : schedule) {
    AppendWord(ThreadName(slice.thread), text);
    if (slice.points == 0) continue;
    text += ":" + std::to_string(slice.points);
    if (slice.edition != kFirstEdition) text += "/e" + std::to_string(slice.edition);
  }
  return text;
}

std::string PrintOperation(const Case& owner, const Operation& operation) {
  std::string text;
  AppendOperation(owner, operation, text);
  return text;
}

}  // namespace bridgefuzz
