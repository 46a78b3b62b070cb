#ifndef SUPERVISOR_SEARCH_CAMPAIGN_H_
#define SUPERVISOR_SEARCH_CAMPAIGN_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "supervisor/search/campaign_corpus.h"
#include "supervisor/search/progress.h"
#include "supervisor/search/shares.h"

namespace bridgefuzz {

struct FirstFailure {
  FailedRun failed;
  double seconds;  // By the clock, from before the first worker started.
};

// One search over some targets and configurations. Each job does three things in turn: it loads
// saved cases, fuzzes one target on one build for a moment, and admits candidates to the corpus.
class Campaign {
 public:
  struct Plan {
    std::vector<const TargetSpec*> targets;
    std::vector<Configuration> configurations;
    uint64_t seed;
    double seconds;  // By the clock. With --runs it does not count.
    // It ends at the first failure, which it does not investigate.
    bool until_failure = false;
  };

  Campaign(Session& session, const Plan& plan);

  void Run();

  const std::optional<FirstFailure>& first_failure() const { return first_failure_; }

 private:
  // What a turn is given to: one target on one build.
  struct Choice {
    const TargetSpec* target;
    Variant variant;
    std::map<Mode, uint64_t> cases = {};  // That were begun, for each mode of the build.
    // It doubles with each pack that passes. A failure ends its pack, and so would keep the other
    // members from running.
    size_t pack_size = 1;
  };
  struct Request {
    Mode mode;
    size_t cases;
  };

  // In seconds of all jobs together, as is every budget.
  struct Spending {
    double loading = 0;
    double fuzzing = 0;
    double admitting = 0;
  };

  static std::vector<Choice> ChoicesOf(const Plan& plan);
  static double WeightOf(const Choice& choice);

  void Work(uint64_t seed);
  void Load();
  // False if the campaign is over.
  bool Fuzz(Random& random);
  std::vector<protocol::Breeding> DrawParents(const TargetSpec& target, Request request,
                                              Random& random);
  void Admit();

  // These need `mutex_`.
  bool MustStop() const;
  double FractionDone() const;
  bool MayLoad() const;
  bool MayAdmit() const;
  std::optional<Request> BeginPack(Choice& choice, bool has_time);

  Session& session_;
  const Plan plan_;
  const Clock::time_point started_at_ = Clock::now();
  WorkerPool workers_;
  CampaignCorpus corpus_;
  Progress progress_;

  mutable std::mutex mutex_;  // Guards the rest.
  std::vector<Choice> choices_;
  Shares shares_;
  Spending spent_;
  uint64_t cases_ = 0;
  uint64_t cases_owed_ = 0;  // One to each mode of each choice that has had none.
  uint64_t loads_ = 0;
  uint64_t admissions_ = 0;
  bool all_loaded_ = false;
  bool broken_ = false;
  std::optional<FirstFailure> first_failure_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_CAMPAIGN_H_
