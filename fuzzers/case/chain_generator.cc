// Lines that are drawn one by one seldom add up to what a rare operation needs. A chain starts from
// the other end: it picks any row, evenly, and puts in what that needs first.

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/case/line_generator.h"

namespace bridgefuzz {
namespace {

const ArgumentSpec* CreatedBy(const OperationSpec& spec) {
  const auto* created =
      std::ranges::find(spec.arguments, ArgumentKind::kNewName, &ArgumentSpec::kind);
  return created == spec.arguments.end() ? nullptr : created;
}

// Its position among the row's arguments, and its value there.
std::optional<std::pair<size_t, int32_t>> FindWord(const OperationSpec& spec,
                                                   std::string_view word) {
  for (size_t i = 0; i < spec.Arguments().size(); ++i) {
    for (int32_t value = 0; spec.arguments[i].IsWord() && value < spec.arguments[i].ChoiceCount();
         ++value) {
      if (spec.arguments[i].ChoiceWord(value) == word) return std::pair(i, value);
    }
  }
  return std::nullopt;
}

bool Takes(const OperationSpec& spec, NameKind kind) {
  return spec.arguments[0].kind == ArgumentKind::kName && spec.arguments[0].name_kinds.Has(kind);
}

}  // namespace

void LineGenerator::FillWithChains(size_t lines) {
  SketchUpTo(case_.operations.size());
  for (size_t i = 0; i < lines && case_.operations.size() < lines; ++i) PutChain();
}

void LineGenerator::PutChain() {
  std::vector<const OperationSpec*> rows;
  for (const OperationSpec& spec : AllOperations()) {
    // The core's rows need no help.
    if (CanDraw(spec) && spec.area != Area::kCore) rows.push_back(&spec);
  }
  if (rows.empty()) return;
  chain_runtime_.reset();
  if (areas_.Has(Area::kRuntimes) && random_.OneIn(2)) MoveToAnotherRuntime();
  const bool catches_up = !neglected_.empty() && random_.OneIn(2);
  const std::optional<Operation> line =
      Build(catches_up ? SpecOf(random_.Pick(neglected_)) : *random_.Pick(rows));
  // What a line has done mostly shows only once something else happens to its object.
  if (line && line->spec().arguments[0].IsName())
    Continue(position_, line->arguments[0], random_.Below(4));
}

// Gives the line, which it has put in. One of its choices is `word`, unless that is empty.
std::optional<Operation> LineGenerator::Build(const OperationSpec& spec, std::string_view word) {
  if (!CanDraw(spec)) return std::nullopt;
  const std::optional<Operation> earlier =
      spec.follows ? Build(SpecOf(*spec.follows)) : std::nullopt;
  if (spec.follows && !earlier) return std::nullopt;
  if (spec.traits.Has(Trait::kVisits) && !MoveToAnotherRuntime()) return std::nullopt;

  Operation line{Action{spec.opcode}};
  for (size_t i = 0; i < spec.Arguments().size(); ++i) {
    const ArgumentSpec& argument = spec.arguments[i];
    std::optional<int32_t> value;
    if (argument.kind != ArgumentKind::kName) {
      value = DrawArgument(argument);
    } else if (earlier && earlier->spec().arguments[i].IsName() &&
               argument.name_kinds.Has(case_.names[earlier->arguments[i]].kind)) {
      value = earlier->arguments[i];
    } else {
      value = Prepare(argument);
    }
    if (!value) return std::nullopt;
    line.arguments[i] = *value;
  }
  if (const auto place = word.empty() ? std::nullopt : FindWord(spec, word))
    line.arguments[place->first] = place->second;
  if (!FitWords(line) || !Nest(line)) return std::nullopt;
  PutInChain(line);
  return line;
}

// A name that is as the argument needs it.
std::optional<NameId> LineGenerator::Prepare(const ArgumentSpec& argument) {
  std::optional<NameId> name;
  // The sketch does not know how a name was made, nor every runtime that holds it.
  if (argument.made_as.empty() && !chain_runtime_ && random_.OneIn(2))
    name = DrawName(argument.name_kinds, argument.need);
  if (!name) name = Create(argument.name_kinds, argument.made_as);
  if (!name || sketch_.Satisfies(*name, argument.need)) return name;
  Opcode step = Opcode::kWrap;
  if (argument.need == Need::kOwned)
    step = case_.names[*name].kind == NameKind::kValue ? Opcode::kGive : Opcode::kRetain;
  if (!Takes(SpecOf(step), case_.names[*name].kind)) return std::nullopt;
  Operation line{Action{step, {*name}}};
  PutInChain(line);
  return name;
}

std::optional<NameId> LineGenerator::Create(NameKindSet kinds, std::string_view word) {
  std::vector<const OperationSpec*> makers;
  for (const OperationSpec& spec : AllOperations()) {
    const ArgumentSpec* created = CreatedBy(spec);
    if (CanDraw(spec) && created != nullptr && kinds.HasAll(created->name_kinds) &&
        (word.empty() || FindWord(spec, word))) {
      makers.push_back(&spec);
    }
  }
  const std::optional<Operation> line =
      makers.empty() ? std::nullopt : Build(*random_.Pick(makers), word);
  if (!line) return std::nullopt;
  return line->arguments[CreatedBy(line->spec()) - line->spec().arguments.data()];
}

bool LineGenerator::MoveToAnotherRuntime() {
  if (std::exchange(chain_runtime_, std::nullopt)) return true;
  constexpr NameKindSet kKinds = {NameKind::kRuntime, NameKind::kWorker};
  std::optional<NameId> other = DrawName(kKinds, Need::kAlive);
  chain_runtime_ = other ? other : Create(kKinds, {});
  return chain_runtime_.has_value();
}

void LineGenerator::PutInChain(Operation& line) {
  DrawThread(line);
  const bool is_addressable = line.spec().traits.Has(Trait::kAddressable);
  Address(line, is_addressable ? chain_runtime_ : std::nullopt);
  PutPerhapsInGroup(line);
}

}  // namespace bridgefuzz
