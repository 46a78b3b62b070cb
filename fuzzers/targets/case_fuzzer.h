#ifndef FUZZERS_TARGETS_CASE_FUZZER_H_
#define FUZZERS_TARGETS_CASE_FUZZER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzzers/case/random.h"
#include "fuzzers/case/targets.h"
#include "fuzzers/executor/executor.h"
#include "fuzzers/targets/edge_watch.h"
#include "fuzzers/targets/supervisor_link.h"

namespace bridgefuzz {

// What libFuzzer's callbacks do. Each input that it makes names one mode, so one process and one
// corpus serve several modes.
//
// Alone, libFuzzer keeps the corpus and picks the parents. Under a supervisor, which owns the
// corpus, the mutator waits for a request that names the target, the mode and the parents. It makes
// a pack of their children, and the counters which that sets are sent back.
class CaseFuzzer {
 public:
  // `link` is null when the binary runs alone. Under a supervisor, `target` gives only the options
  // of the process. A `blind` one keeps no input, and only generates.
  CaseFuzzer(const TargetSpec& target, std::vector<Mode> modes, SupervisorLink* link, bool blind);

  // A mutation of `input`, or its crossing with `other`.
  std::string NextInput(std::string_view input, std::string_view other, size_t max_bytes,
                        uint64_t seed);

  // Whether the input may join libFuzzer's corpus.
  bool Test(std::string_view input);

  void EndRuntimes() { executor_.EndRuntimes(); }

 private:
  protocol::Mutate ChooseAlone(std::string_view input, std::string_view other, Random& random);
  // Answers the requests that need no case, and returns the first that does.
  protocol::Message AwaitRequest();
  bool Run(const Case& input, Mode mode);

  const TargetSpec target_;
  const std::vector<Mode> modes_;
  SupervisorLink* const link_;
  const bool blind_;
  EdgeWatch edges_;
  Executor executor_;
  std::map<Mode, uint64_t> runs_by_mode_;
  // Of the latest input.
  bool is_generated_ = false;
  PackLayout layout_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_TARGETS_CASE_FUZZER_H_
