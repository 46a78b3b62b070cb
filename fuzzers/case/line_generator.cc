#include "fuzzers/case/line_generator.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "fuzzers/case/calls.h"
#include "fuzzers/case/groups.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/scaling.h"

namespace bridgefuzz {
namespace {

constexpr int kAttempts = 16;
// Starting one costs as much as several whole cases do.
constexpr int kMostRuntimes = 3;
constexpr int kMostInstancesForOneCall = 4;

bool IsInSpace(const Action& action, Thread thread, const CaseSpace& space) {
  return space.areas.Has(action.spec().area) && !action.spec().traits.Has(Trait::kAssertion) &&
         (action.Running() == 0 || space.areas.Has(Area::kReentry)) &&
         space.capabilities.HasAll(NeedsOf(action, thread));
}

bool HasGroups(const CaseSpace& space) {
  return space.areas.Has(Area::kThreads) && space.capabilities.Has(Capability::kSchedulePoints);
}

// A row that needs a rare kind of name, or an earlier line, is seldom able to apply, and is drawn
// again when it cannot. So it should take the chances that it gets.
uint32_t Eagerness(const OperationSpec& spec) {
  if (spec.area == Area::kCore || spec.area == Area::kRuntimes || spec.area == Area::kProject)
    return 1;
  const ArgumentSpec& first = spec.arguments[0];
  const bool rare = first.kind == ArgumentKind::kName && !first.name_kinds.Has(NameKind::kObject);
  return (rare ? 4 : 1) * (spec.follows ? 3 : 1);
}

bool HasWordsInCatalog(const OperationSpec& spec) {
  if (spec.area != Area::kProject) return true;
  if (spec.opcode == Opcode::kScript) return !TheCatalog().scripts.empty();
  if (spec.Arguments().empty()) return !TheCatalog().empty();
  return std::ranges::any_of(TheCatalog().classes,
                             [&](const ProjectClass& cls) { return Suits(spec.opcode, cls); });
}

bool StartsRuntime(const OperationSpec& spec) {
  return spec.area == Area::kRuntimes && (spec.CreatesName() || spec.opcode == Opcode::kSpawn);
}

bool HasCalls(const CaseSpace& space) {
  return space.areas.Has(Area::kProject) && !TheCatalog().empty();
}

bool MayRun(const CaseSpace& space) {
  return space.areas.Has(Area::kReentry) && space.capabilities.Has(Capability::kReentry);
}

// In a group, a worker closes itself, and native code on the main thread tears a runtime down.
void FitToGroup(const Case& owner, Operation& line) {
  if (line.nested && !line.nested->spec().traits.Has(Trait::kConcurrent)) line.SetRunning(0);
  if (!line.spec().traits.Has(Trait::kTearsDown)) return;
  if (line.opcode == Opcode::kTeardown &&
      owner.names[line.arguments[0]].kind == NameKind::kWorker) {
    line.thread = Thread::kBg4;  // It only stands for the worker's own.
    line.arguments[1] = 1;
    return;
  }
  line.thread = Thread::kMain;
  line.arguments[line.spec().Arguments().size() - 1] = 0;
}

// Removes what lies outside `space`, second creations, mentions that precede the creation, and
// runtimes past the first few.
void RemoveUselessLines(Case& edited, const CaseSpace& space) {
  std::vector<bool> created(edited.names.size());
  std::vector<Operation> kept;
  int runtimes = 0;
  for (const Operation& operation : edited.operations) {
    // Where a nested operation will run is not known, and may be the main thread.
    bool useful = IsInSpace(operation, operation.thread, space) &&
                  (!operation.nested || IsInSpace(*operation.nested, Thread::kMain, space));
    ForEachName(operation,
                [&](NameId id, bool creates) { useful = useful && created[id] != creates; });
    if (!useful || (StartsRuntime(operation.spec()) && ++runtimes > kMostRuntimes)) continue;
    ForEachName(operation, [&](NameId id, bool) { created[id] = true; });
    kept.push_back(operation);
    kept.back().line = 0;
    if (!HasGroups(space) && operation.opcode != Opcode::kInvoke) kept.back().group.reset();
    if (!space.areas.Has(Area::kScale)) kept.back().repeat.reset();
  }
  edited.operations = std::move(kept);
}

}  // namespace

LineGenerator::LineGenerator(Case& edited, const CaseSpace& space, Random& random)
    : case_(edited),
      random_(random),
      areas_(space.areas),
      capabilities_(space.capabilities),
      neglected_(space.neglected),
      wanted_names_(1 + random.Below(4) + (space.areas.Has(Area::kProject) ? 1 : 0)),
      background_threads_(random.OneIn(4) ? kBackgroundThreadCount : 1 + random.Below(2)),
      background_odds_(2 + random.Below(4)),
      group_odds_(HasGroups(space) ? 2 + random.Below(6) : 0),
      chain_odds_(random.OneIn(2) || HasCalls(space) ? 0 : 3 + random.Below(6)),
      running_odds_(MayRun(space) ? 2 + random.Below(10) : 0) {
  // Leaving operations out lets the others meet in ways that the full mix makes rare. The common
  // ones are left out less often, as few bugs need none of them.
  const size_t omission = 2 + random.Below(5);
  bool can_start = false;
  for (const OperationSpec& spec : AllOperations()) {
    const bool enabled = bridgefuzz::CanDraw(spec, space);
    drawable_.push_back(enabled);
    // Without a way to make an object, nothing else applies.
    const bool essential = enabled && !can_start && spec.CreatesName();
    can_start = can_start || essential;
    const bool omitted = random.Below(8 + spec.weight) < omission && !essential;
    weights_.push_back(enabled && !omitted ? spec.weight * Eagerness(spec) : 0);
  }
}

void LineGenerator::Insert(size_t position, size_t count) {
  SketchUpTo(position);
  for (size_t i = 0; i < count; ++i) {
    if (chain_odds_ != 0 && count > 1 && random_.OneIn(chain_odds_)) {
      PutChain();
      continue;
    }
    instances_to_spare_ = kMostInstancesForOneCall;
    const std::optional<Operation> operation = DrawOperation({});
    instances_to_spare_ = 0;
    if (!operation) continue;
    IsCall(*operation) ? PutCall(*operation) : PutPerhapsInGroup(*operation);
  }
}

void LineGenerator::PutPerhapsInGroup(const Operation& operation) {
  Put(operation);
  // A runtime ends only once, so that chance of a race is seldom passed up.
  const bool tears_down = operation.spec().traits.Has(Trait::kTearsDown);
  if (group_odds_ == 0 || !random_.OneIn(tears_down ? 2 : group_odds_)) return;
  const size_t line = position_ - 1;
  do {
    AddRival(line);
  } while (random_.OneIn(5));
  SketchUpTo(line + GroupAt(case_, line).size());
}

void LineGenerator::Put(Operation operation) {
  std::vector<Operation>& lines = case_.operations;
  if (position_ > 0 && position_ < lines.size() &&
      lines[position_ - 1].repeat == lines[position_].repeat) {
    operation.repeat = lines[position_].repeat;
  }
  lines.insert(lines.begin() + static_cast<ptrdiff_t>(position_++), operation);
  sketch_.Apply(operation);
}

bool LineGenerator::Append(const LineFilter& filter) {
  SketchUpTo(case_.operations.size());
  const std::optional<Operation> operation = DrawOperation(filter);
  if (operation) case_.operations.push_back(*operation);
  return operation.has_value();
}

void LineGenerator::AddRival(size_t position, bool evenly) {
  std::vector<Operation>& lines = case_.operations;
  if (!lines[position].spec().traits.Has(Trait::kConcurrent) || IsCall(lines[position])) return;
  const std::optional<size_t> group = lines[position].group;
  while (group && position > 0 && lines[position - 1].group == group) --position;
  const size_t size = GroupAt(case_, position).size();
  FitToGroup(case_, lines[position]);
  ThreadSet taken;
  for (const Operation& line : GroupAt(case_, position)) taken.Add(line.thread);

  // Every line of a group must apply to the state before it.
  SketchUpTo(position);
  const OperationSpec& first = lines[position].spec();
  LineFilter filter = {.trait = Trait::kConcurrent};
  const bool tears_down = first.traits.Has(Trait::kTearsDown);
  if (first.arguments[0].kind == ArgumentKind::kName && !tears_down &&
      !random_.OneIn(evenly ? 8 : 2)) {
    filter.subject = lines[position].arguments[0];
    filter.beside_script = first.traits.Has(Trait::kAddressable);
    filter.evenly = evenly;
  } else if (!first.arguments[0].IsName() || first.CreatesName()) {
    // With no object to meet on, a line is likeliest to collide with its own like.
    if (!tears_down && random_.OneIn(2)) filter = {.opcode = first.opcode, .evenly = true};
  }
  if (evenly) filter.without = Trait::kTearsDown;
  const std::optional<Operation> drawn = DrawOperation(filter);
  if (!drawn) return;
  Operation rival = *drawn;
  FitToGroup(case_, rival);
  if (rival.spec().traits.Has(Trait::kAddressable)) {
    if (tears_down) {
      Address(rival, first.arguments[0].IsName() ? std::optional(lines[position].arguments[0])
                                                 : std::nullopt);
    }
    // In another runtime it would not just wait for the Locker.
    for (int i = 0; i < 3 && !tears_down && rival.runtime == lines[position].runtime; ++i)
      DrawThread(rival);
  }
  for (size_t i = 0; i <= kBackgroundThreadCount && taken.Has(rival.thread); ++i) {
    if (rival.thread == Thread::kWorker) rival.runtime.reset();
    rival.thread = static_cast<Thread>(i);
  }
  if (taken.Has(rival.thread) || !rival.spec().threads.Has(rival.thread)) return;

  rival.repeat = lines[position].repeat;
  lines.insert(lines.begin() + static_cast<ptrdiff_t>(position + size), rival);
  for (size_t i = 0; i <= size; ++i) lines[position + i].group = case_.schedules.size();
  case_.schedules.push_back(DrawSchedule(GroupAt(case_, position), random_));
}

void LineGenerator::ChangeArgument(size_t position) {
  SketchUpTo(position);
  Operation& operation = case_.operations[position];
  const std::span<const ArgumentSpec> arguments = operation.spec().Arguments();
  if (arguments.empty()) return;
  if (IsCall(operation)) {
    Action& call = operation;
    if (Action changed = call; DrawCall(changed)) call = changed;
    return;
  }
  const size_t index = random_.Below(arguments.size());
  if (arguments[index].kind == ArgumentKind::kNested ||
      arguments[index].kind == ArgumentKind::kRunning) {
    Operation changed = operation;
    changed.SetRunning(running_odds_ != 0 && !random_.OneIn(4));
    if (Nest(changed)) operation = changed;
  } else if (arguments[index].kind != ArgumentKind::kNewName) {
    operation.arguments[index] =
        DrawArgument(arguments[index]).value_or(operation.arguments[index]);
  }
}

void LineGenerator::ChangeThread(size_t position) {
  SketchUpTo(position);
  Operation& operation = case_.operations[position];
  const Operation before = operation;
  for (int i = 0; i < kAttempts && operation == before; ++i) DrawThread(operation);
}

void LineGenerator::SketchUpTo(size_t position) {
  sketch_ = {};
  for (position_ = 0; position_ < position; ++position_) sketch_.Apply(case_.operations[position_]);
}

std::optional<Operation> LineGenerator::DrawOperation(const LineFilter& filter) {
  const std::optional<Action> action = DrawAction(filter);
  if (!action) return std::nullopt;
  Operation operation{*action};
  if (!Nest(operation)) return std::nullopt;
  DrawThread(operation);
  return operation;
}

// Re-entry is most dangerous for the object that the outer operation is working on.
bool LineGenerator::Nest(Operation& operation) {
  operation.nested.reset();
  if (!operation.Nests()) return true;
  const Sketch before = sketch_;
  const NameId subject = operation.arguments[0];
  // In its initializer an object is there, but not yet in its variable.
  if (operation.spec().CreatesName()) sketch_.Apply({Action{Opcode::kCreate, {subject}}});
  LineFilter filter = {.trait = Trait::kNestable, .evenly = random_.OneIn(2)};
  if (operation.opcode != Opcode::kOnDealloc && random_.OneIn(2)) filter.subject = subject;
  const int instances = std::exchange(instances_to_spare_, 0);
  operation.nested = DrawAction(filter);
  instances_to_spare_ = instances;
  sketch_ = before;
  if (operation.nested) {
    operation.nested->SetRunning(0);
  } else {
    operation.SetRunning(0);
  }
  return operation.nested || !operation.Nests();
}

std::optional<Action> LineGenerator::DrawAction(const LineFilter& filter) {
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const OperationSpec* spec = DrawRow(filter);
    if (spec == nullptr) break;
    Action action{.opcode = spec->opcode};
    bool complete = true;
    for (size_t i = 0; complete && i < spec->Arguments().size(); ++i) {
      const std::optional<int32_t> value =
          i == 0 && filter.subject ? filter.subject : DrawArgument(spec->arguments[i]);
      complete = value.has_value();
      action.arguments[i] = value.value_or(0);
    }
    complete = complete && FitWords(action) && DrawClass(action);
    if (complete && IsCall(action)) complete = DrawCall(action);
    if (complete && (!spec->follows || CopyEarlierNames(*spec->follows, filter.subject, action)))
      return action;
  }
  return std::nullopt;
}

// A row keeps its weight on a bridge that has only some of its words.
bool LineGenerator::FitWords(Action& action) {
  const auto fits = [&] { return capabilities_.HasAll(NeedsOf(action, Thread::kMain)); };
  const std::span<const ArgumentSpec> arguments = action.spec().Arguments();
  for (int attempt = 0; attempt < kAttempts && !fits(); ++attempt) {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].IsWord()) action.arguments[i] = *DrawArgument(arguments[i]);
    }
  }
  return fits();
}

const OperationSpec* LineGenerator::DrawRow(const LineFilter& filter) {
  size_t alive = 0;
  for (size_t id = 0; id < case_.names.size(); ++id) {
    if (sketch_.Satisfies(static_cast<NameId>(id), Need::kAlive)) ++alive;
  }
  const auto weight_of = [&](const OperationSpec& spec) -> size_t {
    if (!Fits(spec, filter)) return 0;
    size_t weight = filter.evenly ? CanDraw(spec) : weights_[static_cast<size_t>(spec.opcode)];
    if (filter.evenly && spec.follows) weight *= 3;  // It has few chances.
    if (filter.beside_script && !spec.traits.Has(Trait::kAddressable)) weight *= 4;
    if (spec.CreatesName()) return weight * (alive < wanted_names_ ? 16 : 1);
    // Collections are the cost of a case, so few are spent on an empty heap.
    return weight * (alive > 0 ? 8 : 1);
  };
  size_t total = 0;
  for (const OperationSpec& spec : AllOperations()) total += weight_of(spec);
  if (total == 0) return nullptr;
  size_t rest = random_.Below(total);
  for (const OperationSpec& spec : AllOperations()) {
    if (rest < weight_of(spec)) return &spec;
    rest -= weight_of(spec);
  }
  return nullptr;
}

bool LineGenerator::Fits(const OperationSpec& spec, const LineFilter& filter) const {
  const ArgumentSpec& first = spec.arguments[0];
  if (filter.opcode && spec.opcode != filter.opcode) return false;
  if (filter.trait && !spec.traits.Has(*filter.trait)) return false;
  // A project's calls race only one another.
  if (filter.trait == Trait::kConcurrent && spec.area == Area::kProject) return false;
  if (filter.without && spec.traits.Has(*filter.without)) return false;
  if (filter.effect && first.effect != filter.effect) return false;
  if (filter.creates) return first.kind == ArgumentKind::kNewName;
  return !filter.subject || (first.kind == ArgumentKind::kName &&
                             first.name_kinds.Has(case_.names[*filter.subject].kind) &&
                             sketch_.Satisfies(*filter.subject, first.need));
}

bool LineGenerator::CopyEarlierNames(Opcode earlier, std::optional<NameId> subject,
                                     Action& action) {
  std::vector<const Operation*> lines;
  for (size_t i = 0; i < position_; ++i) {
    const Operation& line = case_.operations[i];
    if (line.opcode == earlier && (!subject || line.arguments[0] == subject))
      lines.push_back(&line);
  }
  if (lines.empty()) return false;
  const Operation& source = *random_.Pick(lines);
  for (size_t i = 0; i < kMaxArguments; ++i) {
    const ArgumentSpec& argument = action.spec().arguments[i];
    if (argument.kind == ArgumentKind::kName && source.spec().arguments[i].IsName() &&
        argument.name_kinds.Has(case_.names[source.arguments[i]].kind)) {
      action.arguments[i] = source.arguments[i];
    }
  }
  return true;
}

std::optional<int32_t> LineGenerator::DrawArgument(const ArgumentSpec& spec) {
  const auto below = [this](size_t bound) { return static_cast<int32_t>(random_.Below(bound)); };
  switch (spec.kind) {
    case ArgumentKind::kName:
      return DrawName(spec.name_kinds, spec.need);
    case ArgumentKind::kNewName:
      case_.names.push_back({.text = {}, .kind = spec.name_kinds.First()});
      return static_cast<NameId>(case_.names.size() - 1);
    case ArgumentKind::kNumber:
      if (random_.OneIn(32)) return random_.OneIn(2) ? spec.minimum : spec.maximum;
      // The checks of the JS API take their choices and their sizes from the number.
      if (areas_.Has(Area::kSurface) && !random_.OneIn(4))
        return random_.OneIn(3) ? DrawSize(random_) : below(spec.maximum);
      return std::clamp(below(10), spec.minimum, spec.maximum);
    case ArgumentKind::kRunning:
      return running_odds_ != 0 && random_.OneIn(running_odds_);
    case ArgumentKind::kOptional:
      return random_.OneIn(3) ? 1 + below(spec.ChoiceCount() - 1) : 0;
    case ArgumentKind::kChoice:
    case ArgumentKind::kClass:
    case ArgumentKind::kScript:
      return below(spec.ChoiceCount());
    case ArgumentKind::kThread:
      return below(1 + background_threads_);
    case ArgumentKind::kSelector:
    case ArgumentKind::kOperands:
    case ArgumentKind::kNested:
    case ArgumentKind::kAbsent:
      break;
  }
  return 0;
}

std::optional<NameId> LineGenerator::DrawName(NameKindSet kinds, Need need) {
  // The sketch can be wrong, above all about a runtime that has a bug.
  const bool trust_sketch = !random_.OneIn(32);
  std::optional<NameId> chosen;
  size_t candidates = 0;
  for (NameId id = 0; id < std::ssize(case_.names); ++id) {
    const bool fits = trust_sketch ? sketch_.Satisfies(id, need) : sketch_.Exists(id);
    if (fits && kinds.Has(case_.names[id].kind) && random_.OneIn(++candidates)) chosen = id;
  }
  return chosen;
}

void LineGenerator::DrawThread(Operation& operation) {
  const OperationSpec& spec = operation.spec();
  // Where a collection happens matters more than where anything else does.
  const size_t odds = spec.traits.Has(Trait::kCollects) ? 2 : background_odds_;
  const auto thread =
      static_cast<Thread>(random_.OneIn(odds) ? 1 + random_.Below(background_threads_) : 0);
  const bool possible =
      spec.threads.Has(thread) && capabilities_.HasAll(NeedsOf(operation, thread));
  operation.thread = possible ? thread : spec.threads.First();
  operation.runtime.reset();

  if (!spec.traits.Has(Trait::kAddressable)) return;
  NameKindSet kinds = {NameKind::kRuntime};
  if (spec.threads.Has(Thread::kWorker)) kinds.Add(NameKind::kWorker);
  // A line that needs a variable is skipped in a runtime where that is empty.
  const ArgumentSpec& first = spec.arguments[0];
  if (first.kind == ArgumentKind::kName && first.need == Need::kHeld &&
      sketch_.Exists(operation.arguments[0]) && !random_.OneIn(4)) {
    const std::optional<NameId> holder = sketch_.HolderOf(operation.arguments[0]);
    if (holder && kinds.Has(case_.names[*holder].kind)) Address(operation, holder);
  } else if (random_.OneIn(2)) {
    Address(operation, DrawName(kinds, Need::kAlive));
  }
}

void LineGenerator::Address(Operation& operation, std::optional<NameId> runtime) {
  operation.runtime = runtime;
  if (runtime && case_.names[*runtime].kind == NameKind::kWorker) {
    operation.thread = Thread::kWorker;
  } else if (operation.thread == Thread::kWorker) {
    operation.thread = Thread::kMain;
  }
}

bool CanDraw(const OperationSpec& spec, const CaseSpace& space) {
  return space.areas.Has(spec.area) && spec.weight > 0 && space.capabilities.HasAll(spec.needs) &&
         HasWordsInCatalog(spec);
}

void FitToSpace(Case& edited, const CaseSpace& space) {
  edited.bridge.clear();
  edited.modes.clear();
  edited.engine.clear();
  edited.sanitizer.clear();
  edited.strict = false;
  edited.options = space.options;
  RemoveUselessLines(edited, space);

  // No line creates more than a few names, so this also keeps within kMaxNames.
  std::vector<Operation>& operations = edited.operations;
  operations.resize(std::min({operations.size(), space.max_operations, kMaxNames / 10}));
  RemoveOrphans(edited);
  RenameCanonically(edited);
  LimitCost(edited, space.max_cost);

  size_t bytes = PrintCase(edited).size();
  if (bytes <= space.max_bytes) return;
  while (bytes > space.max_bytes && !operations.empty()) {
    bytes -= PrintOperation(edited, operations.back()).size() + 1;
    operations.pop_back();
  }
  RemoveOrphans(edited);
}

}  // namespace bridgefuzz
