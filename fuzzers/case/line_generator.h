#ifndef FUZZERS_CASE_LINE_GENERATOR_H_
#define FUZZERS_CASE_LINE_GENERATOR_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/generator.h"
#include "fuzzers/case/random.h"
#include "fuzzers/case/sketch.h"

namespace bridgefuzz {

// Writes lines into a case, in a style drawn once from `random`: which operations are switched
// off, how many objects there are, and how much happens in the background. New names have no text
// until FitToSpace().
class LineGenerator {
 public:
  LineGenerator(Case& edited, const CaseSpace& space, Random& random);

  // Inserts up to `count` lines that are likely to apply at `position`.
  void Insert(size_t position, size_t count);

  // Inserts a line after the one at `position`, or its group, to run together with it.
  void AddRival(size_t position);

  // Each draws that part of the line at `position` again.
  void ChangeArgument(size_t position);
  void ChangeThread(size_t position);

 private:
  void SketchUpTo(size_t position);
  std::optional<Operation> DrawOperation();
  std::optional<Action> DrawAction(std::optional<Trait> required);
  const OperationSpec* DrawRow(std::optional<Trait> required);
  bool CopyEarlierNames(Opcode earlier, Action& action);
  std::optional<int32_t> DrawArgument(const ArgumentSpec& spec);
  std::optional<NameId> DrawName(NameKindSet kinds, Need need);
  void DrawThread(Operation& operation);

  Case& case_;
  Random& random_;
  std::vector<uint32_t> weights_;  // By opcode.
  size_t wanted_names_;
  size_t background_threads_;
  size_t background_odds_;
  size_t group_odds_;  // 0 for no groups.

  // The state before the line at `position_`.
  Sketch sketch_;
  size_t position_ = 0;
};

// Cuts an edited case down to what `space` allows and what can apply, and gives it plain names.
void FitToSpace(Case& edited, const CaseSpace& space);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_LINE_GENERATOR_H_
