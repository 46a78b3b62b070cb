// The libFuzzer target for cases. It takes libFuzzer's own flags, and:
//   --target=NAME  a row of kTargets; the first by default
//   --mode=MODE    any number of times; by default every mode of this V8
//   --option=NAME  an option for every case, beside the target's own; any number of times
//   --blind        generate every case afresh, whatever earlier ones covered
//   --supervised   speak protocol.h

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/words.h"
#include "fuzzers/executor/transitions.h"
#include "fuzzers/targets/arguments.h"
#include "fuzzers/targets/case_fuzzer.h"
#include "fuzzers/targets/subject.h"

extern "C" void __sanitizer_cov_8bit_counters_init(uint8_t* begin, uint8_t* end);
extern "C" void __sanitizer_cov_pcs_init(const uintptr_t* begin, const uintptr_t* end);

namespace bridgefuzz {
namespace {

// Never destroyed: libFuzzer exits from wherever it is.
CaseFuzzer* fuzzer = nullptr;

TargetSpec ChosenTarget(std::span<char*> arguments) {
  const auto names = ArgumentValues(arguments, "--target=");
  const TargetSpec* found = names.empty() ? &kTargets.front() : FindTarget(names.back());
  if (found == nullptr) ExitWithUsageError("unknown target " + Quote(names.back()));
  TargetSpec target = *found;
  for (const std::string_view name : ArgumentValues(arguments, "--option=")) {
    const auto* option = std::ranges::find(kOptions, name, &OptionSpec::keyword);
    if (option == kOptions.end()) ExitWithUsageError("unknown option " + Quote(name));
    target.options.Add(static_cast<Option>(option - kOptions.begin()));
  }
  return target;
}

std::vector<Mode> ChosenModes(std::span<char*> arguments) {
  std::vector<Mode> modes;
  for (const std::string_view name : ArgumentValues(arguments, "--mode=")) {
    const std::optional<Mode> mode = ParseMode(name);
    if (!mode) ExitWithUsageError(UnknownModeMessage(name));
    if (std::ranges::count(subject::Modes(), *mode) == 0) {
      ExitWithUsageError("this V8 lacks the mode " + Quote(name));
    }
    modes.push_back(*mode);
  }
  return modes.empty() ? subject::Modes() : modes;
}

// libFuzzer's section for extra counters does nothing on macOS, so the model's counters pose as
// those of an instrumented module. That takes a table with an address and flags for each.
void RegisterTransitionCounters() {
  const std::span<uint8_t> counters = TransitionCounters();
  static const auto* const table = new std::vector<uintptr_t>(2 * counters.size());
  __sanitizer_cov_8bit_counters_init(counters.data(), counters.data() + counters.size());
  __sanitizer_cov_pcs_init(table->data(), table->data() + table->size());
}

std::string_view Text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

size_t Store(const std::string& text, uint8_t* data, size_t capacity) {
  return text.copy(reinterpret_cast<char*>(data), capacity);
}

}  // namespace

// macOS looks the optional callbacks up by name, and says nothing if they are hidden or stripped.
#define CALLBACK extern "C" __attribute__((used, visibility("default")))

CALLBACK int LLVMFuzzerInitialize(int* count, char*** values) {
  const std::span arguments(*values, *count);
  const bool supervised = !ArgumentValues(arguments, "--supervised").empty();
  RegisterTransitionCounters();
  subject::Load(arguments);
  fuzzer = new CaseFuzzer(ChosenTarget(arguments), ChosenModes(arguments),
                          supervised ? new SupervisorLink : nullptr,
                          !ArgumentValues(arguments, "--blind").empty());
  std::atexit([] { fuzzer->EndRuntimes(); });  // Runs before LSan's own.
  return 0;
}

CALLBACK int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  return fuzzer->Test(Text(data, size)) ? 0 : -1;
}

CALLBACK size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                        unsigned seed) {
  return Store(fuzzer->NextInput(Text(data, size), {}, capacity, seed), data, capacity);
}

CALLBACK size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                          const uint8_t* second, size_t second_size, uint8_t* out,
                                          size_t capacity, unsigned seed) {
  return Store(
      fuzzer->NextInput(Text(first, first_size), Text(second, second_size), capacity, seed), out,
      capacity);
}

}  // namespace bridgefuzz
