#include "fuzzers/case/operation_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "fuzzers/case/catalog.h"
#include "fuzzers/case/exercise_topics.h"

namespace bridgefuzz {
namespace {

using enum Capability;
using enum Effect;
using enum Need;
using enum Trait;

// The words in which operations.def is written.

constexpr ArgumentSpec Named(std::string_view placeholder, NameKindSet kinds, Need need = kAlive) {
  return {.kind = ArgumentKind::kName, .text = placeholder, .name_kinds = kinds, .need = need};
}
constexpr ArgumentSpec Object(std::string_view placeholder, Need need = kAlive) {
  return Named(placeholder, {NameKind::kObject}, need);
}
constexpr ArgumentSpec AnyObject(std::string_view placeholder, Need need = kAlive) {
  return Named(placeholder, kObjectKinds, need);
}
// A fixture, or one of Foundation's objects.
constexpr ArgumentSpec Owner(std::string_view placeholder, Need need = kAlive) {
  return Named(placeholder, {NameKind::kObject, NameKind::kFoundation}, need);
}
constexpr ArgumentSpec Native(std::string_view placeholder, Need need = kAlive) {
  return Named(placeholder, kObjectKinds | NameKindSet{NameKind::kBlock}, need);
}
// What can have JS properties and weak entries.
constexpr ArgumentSpec Key(std::string_view placeholder, Need need = kHeld) {
  return Named(placeholder, kObjectKinds | NameKindSet{NameKind::kValue}, need);
}
// What can cross the bridge.
constexpr ArgumentSpec Any(std::string_view placeholder, Need need = kAlive) {
  return Named(placeholder, kObjectKinds | NameKindSet{NameKind::kBlock, NameKind::kValue}, need);
}
constexpr ArgumentSpec Creates(std::string_view placeholder, NameKind kind = NameKind::kObject) {
  return {.kind = ArgumentKind::kNewName, .text = placeholder, .name_kinds = {kind}};
}
constexpr ArgumentSpec Number(std::string_view placeholder,
                              int32_t minimum = std::numeric_limits<int32_t>::min(),
                              int32_t maximum = std::numeric_limits<int32_t>::max()) {
  return {
      .kind = ArgumentKind::kNumber, .text = placeholder, .minimum = minimum, .maximum = maximum};
}
constexpr ArgumentSpec Choice(std::string_view words) {
  return {.kind = ArgumentKind::kChoice, .text = words};
}
constexpr ArgumentSpec Word(std::string_view word) { return Choice(word); }
constexpr ArgumentSpec Optional(std::string_view words) {
  return {.kind = ArgumentKind::kOptional, .text = words};
}
constexpr ArgumentSpec AnyThread() { return {.kind = ArgumentKind::kThread, .text = "THREAD"}; }
constexpr ArgumentSpec Nested() { return {.kind = ArgumentKind::kNested, .text = "OPERATION"}; }
constexpr ArgumentSpec Running() {
  return {.kind = ArgumentKind::kRunning, .text = "running", .placeholder = "running OPERATION"};
}
constexpr ArgumentSpec WayWord() {
  return Choice("constructor|named-arguments|alloc-init|class-new|result|retained-result")
      .Called("WAY");
}
constexpr ArgumentSpec AuthorWord() { return Choice("native|super|script").Called("AUTHOR"); }
constexpr ArgumentSpec ClassWord() {
  return Choice("plain|extended|subclass|typescript").Called("CLASS");
}
constexpr ArgumentSpec AncestorsWord() {
  return Choice("none|extended|subclass|typescript|mixed").Called("ANCESTORS");
}
constexpr ArgumentSpec ClassName() { return {.kind = ArgumentKind::kClass, .text = "CLASS"}; }
constexpr ArgumentSpec Selector() { return {.kind = ArgumentKind::kSelector, .text = "SELECTOR"}; }
constexpr ArgumentSpec ScriptName() { return {.kind = ArgumentKind::kScript, .text = "NAME"}; }
constexpr ArgumentSpec Operands() {
  return {.kind = ArgumentKind::kOperands, .text = "ARGUMENT..."};
}

constexpr NameKindSet kVariables =
    kObjectKinds | NameKindSet{NameKind::kBlock, NameKind::kValue, NameKind::kView};
constexpr EnumSet<Trait> kInJavaScript = {kAddressable, kNestable};
constexpr EnumSet<Trait> kScriptInGroups = {kAddressable, kNestable, kConcurrent};

constexpr auto kOperations = std::to_array<OperationSpec>({
#define OPERATION(name, word, text, ...) \
  {.opcode = Opcode::name, .keyword = (word), .help = (text), __VA_ARGS__},
#include "fuzzers/case/operations.def"
#undef OPERATION
});

std::string Description(const OperationSpec& spec) {
  std::string description(spec.help);
  for (const ArgumentSpec& argument : spec.Arguments()) {
    if (argument.placeholder.empty() || !argument.IsWord()) continue;
    description += fmt::format(". {} is one of", argument.placeholder);
    for (int32_t i = 0; i < argument.ChoiceCount(); ++i)
      description += fmt::format(" `{}`", argument.ChoiceWord(i));
  }
  if (spec.threads == ThreadSet{Thread::kMain}) description += " (`main` only)";
  if (spec.traits.Has(kConcurrent)) description += " †";
  return description;
}

// A bar ends a table cell even inside a code span.
std::string MarkdownRow(std::string_view code, std::string_view help) {
  std::string row = "| `";
  for (const char letter : code) {
    if (letter == '|') row += '\\';
    row += letter;
  }
  return fmt::format("{}` | {} |\n", row, help);
}

}  // namespace

int32_t ArgumentSpec::ChoiceCount() const {
  if (kind == ArgumentKind::kClass) return static_cast<int32_t>(TheCatalog().classes.size());
  if (kind == ArgumentKind::kSelector) return static_cast<int32_t>(TheCatalog().selectors.size());
  if (kind == ArgumentKind::kScript) return static_cast<int32_t>(TheCatalog().scripts.size());
  return static_cast<int32_t>(std::ranges::count(text, '|')) +
         (kind == ArgumentKind::kOptional ? 2 : 1);
}

std::string_view ArgumentSpec::ChoiceWord(int32_t value) const {
  if (kind == ArgumentKind::kClass) return TheCatalog().classes[value].name;
  if (kind == ArgumentKind::kSelector) return TheCatalog().selectors[value];
  if (kind == ArgumentKind::kScript) return TheCatalog().scripts[value].name;
  if (kind == ArgumentKind::kOptional && value-- == 0) return {};
  std::string_view rest = text;
  for (; value > 0; --value) rest.remove_prefix(rest.find('|') + 1);
  return rest.substr(0, rest.find('|'));
}

std::span<const ArgumentSpec> OperationSpec::Arguments() const {
  return {arguments.begin(),
          std::ranges::find(arguments, ArgumentKind::kAbsent, &ArgumentSpec::kind)};
}

bool OperationSpec::CreatesName() const {
  return std::ranges::count(arguments, ArgumentKind::kNewName, &ArgumentSpec::kind) > 0;
}

std::span<const OperationSpec> AllOperations() { return kOperations; }

const OperationSpec& SpecOf(Opcode opcode) { return kOperations[static_cast<size_t>(opcode)]; }

std::string Usage(const OperationSpec& spec) {
  std::string usage(spec.keyword);
  for (const ArgumentSpec& argument : spec.Arguments()) {
    const std::string_view text =
        argument.placeholder.empty() ? argument.text : argument.placeholder;
    const bool is_optional =
        argument.kind == ArgumentKind::kOptional || argument.kind == ArgumentKind::kRunning;
    usage += is_optional ? fmt::format(" [{}]", text) : fmt::format(" {}", text);
  }
  return usage;
}

std::string OperationHelp() {
  std::string help = "Operations († may be in a `together` group):\n";
  for (const OperationSpec& spec : kOperations) {
    help += fmt::format("  {:<28}  {}\n", Usage(spec), Description(spec));
  }
  help += "\nOptions:\n";
  for (const OptionSpec& option : kOptions) {
    help += fmt::format("  option {:<21}  {}\n", option.keyword, option.help);
  }
  return help;
}

std::string OperationReference() {
  std::string page = "| Operation | Effect |\n|---|---|\n";
  for (const OperationSpec& spec : kOperations) page += MarkdownRow(Usage(spec), Description(spec));
  page += "\n| Option | Effect |\n|---|---|\n";
  for (const OptionSpec& option : kOptions) page += MarkdownRow(option.keyword, option.help);
  return page;
}

}  // namespace bridgefuzz
