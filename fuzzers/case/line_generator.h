#ifndef FUZZERS_CASE_LINE_GENERATOR_H_
#define FUZZERS_CASE_LINE_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/catalog.h"
#include "fuzzers/case/generator.h"
#include "fuzzers/case/random.h"
#include "fuzzers/case/sketch.h"

namespace bridgefuzz {

// What a line should be like. By default, anything.
struct LineFilter {
  std::optional<Opcode> opcode = {};
  std::optional<Trait> trait = {};
  std::optional<Trait> without = {};
  std::optional<NameId> subject = {};  // Its first argument.
  std::optional<Effect> effect = {};   // On the subject.
  bool creates = false;
  // A second script would mostly just wait for the Locker, so native code is drawn more often.
  bool beside_script = false;
  // The weights of the operation table, and the style of the case, do not count.
  bool evenly = false;
};

// Writes lines into a case, in a style drawn once from `random`: which operations are switched
// off, how many objects there are, and how much happens in the background. New names have no text
// until FitToSpace().
class LineGenerator {
 public:
  LineGenerator(Case& edited, const CaseSpace& space, Random& random);

  // Inserts up to `count` lines that are likely to apply at `position`, some with others that they
  // need.
  void Insert(size_t position, size_t count);

  // These four are in history_generator.cc.
  // Inserts about `count` steps that go on with `subject`: its operations, evenly, between
  // collections, turns and anything else.
  void Continue(size_t position, NameId subject, size_t count);
  // Appends the last `count` lines again, about the same objects.
  void RepeatLast(size_t count);
  // Appends evenly picked operations, each after what it needs, until the case has about `lines`.
  void FillWithChains(size_t lines);
  // Appends a `drop` for most names that are held.
  void DropVariables();
  // Appends a `release` for most of native code's ownerships.
  void ReleaseOwnerships();
  // The same, and then collections on any thread.
  void CollectAll();

  // Appends one line, if any fits the filter.
  bool Append(const LineFilter& filter);

  // Inserts a line after the one at `position`, or its group, to run together with it. Most often
  // it is about the same object.
  void AddRival(size_t position, bool evenly = false);

  // Each draws that part of the line at `position` again.
  void ChangeArgument(size_t position);
  void ChangeThread(size_t position);

 private:
  void SketchUpTo(size_t position);
  void Put(Operation operation);  // Where the sketch has got to.
  void PutPerhapsInGroup(const Operation& operation);
  std::optional<Operation> DrawOperation(const LineFilter& filter);
  // Draws its nested action, if it takes one. False if it must have one, and none fits.
  bool Nest(Operation& operation);
  std::optional<Action> DrawAction(const LineFilter& filter);
  bool FitWords(Action& action);
  const OperationSpec* DrawRow(const LineFilter& filter);
  bool CanDraw(const OperationSpec& spec) const {
    return drawable_[static_cast<size_t>(spec.opcode)];
  }
  bool Fits(const OperationSpec& spec, const LineFilter& filter) const;
  bool CopyEarlierNames(Opcode earlier, std::optional<NameId> subject, Action& action);
  std::optional<int32_t> DrawArgument(const ArgumentSpec& spec);
  std::optional<NameId> DrawName(NameKindSet kinds, Need need);
  void DrawThread(Operation& operation);
  void Address(Operation& operation, std::optional<NameId> runtime);

  // In history_generator.cc.
  bool PutAny(const LineFilter& filter);
  // Its wrapper is collected or released, and JS gets it again.
  void LoseAndRegain(NameId subject);

  // In chain_generator.cc. A chain is a line of any row, after the lines that it needs.
  void PutChain();
  std::optional<Operation> Build(const OperationSpec& spec, std::string_view word = {});
  std::optional<NameId> Prepare(const ArgumentSpec& argument);
  std::optional<NameId> Create(NameKindSet kinds, std::string_view word);
  bool MoveToAnotherRuntime();
  void PutInChain(Operation& line);

  // In call_generator.cc.
  bool DrawClass(Action& action);
  bool DrawCall(Action& action);  // The method, if it is not a script, and the operands.
  std::optional<Operand> DrawOperand(const Parameter& parameter);
  std::vector<NameId> HeldObjectsFor(const Parameter& parameter) const;
  bool DrawOperands(const Routine& routine, Action& call);
  // Puts in the lines that make an instance, if `instances_to_spare_` allows.
  std::optional<NameId> Provide(int32_t cls);
  const Routine* RoutineOf(const Action& call) const;
  // These put a call in, with lines around it.
  void PutCall(const Operation& call);
  bool PutInGroup(Operation call);
  void LetGoOf(NameId name);
  void HandOver(const Action& call);

  Case& case_;
  Random& random_;
  const AreaSet areas_;
  const CapabilitySet capabilities_;
  const std::span<const Opcode> neglected_;
  std::vector<uint8_t> drawable_;  // By opcode, as is the next.
  std::vector<uint32_t> weights_;
  size_t wanted_names_;
  size_t background_threads_;
  size_t background_odds_;
  size_t group_odds_;    // 0 for no groups.
  size_t chain_odds_;    // 0 for no chains.
  size_t running_odds_;  // 0 for no `running`.

  // The state before the line at `position_`.
  Sketch sketch_;
  size_t position_ = 0;
  // Drawing a line may put others in before it, for its arguments, only while this is above 0.
  int instances_to_spare_ = 0;
  std::optional<NameId> chain_runtime_;  // Where the scripts of the current chain run.
};

// Whether lines of the row are generated in the space.
bool CanDraw(const OperationSpec& spec, const CaseSpace& space);

// Cuts an edited case down to what `space` allows and what can apply, and gives it plain names.
void FitToSpace(Case& edited, const CaseSpace& space);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_LINE_GENERATOR_H_
