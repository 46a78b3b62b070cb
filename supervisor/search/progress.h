#ifndef SUPERVISOR_SEARCH_PROGRESS_H_
#define SUPERVISOR_SEARCH_PROGRESS_H_

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "supervisor/search/campaign_corpus.h"

namespace bridgefuzz {

// Tells the report and the terminal how a campaign is going. Any thread may use it.
class Progress {
 public:
  Progress(Session& session, const WorkerPool& workers, const CampaignCorpus& corpus)
      : session_(session), workers_(workers), corpus_(corpus) {}

  // For each pack of so many cases that a target made.
  void Count(const Configuration& configuration, const TargetSpec& target, size_t cases,
             const Execution& execution);

  // `seconds` have passed on the clock, which is `fraction` of the campaign.
  void Update(double seconds, double fraction);
  void Finish(double seconds);

  // Of each opcode so far.
  std::vector<uint64_t> runs();

 private:
  struct Build {
    Series series;
    uint64_t peak_memory = 0;
    // Since the last sample.
    uint64_t cases = 0;
    double seconds = 0;
  };

  struct Totals {
    double seconds;
    uint64_t cases;
    uint64_t added;
  };

  CorpusTally PublishTally(double seconds);
  void Sample(double seconds);

  Session& session_;
  const WorkerPool& workers_;
  const CampaignCorpus& corpus_;

  std::mutex mutex_;
  std::map<Variant, Build> builds_;
  uint64_t cases_ = 0;
  std::vector<uint64_t> runs_ = std::vector<uint64_t>(AllOperations().size());
  std::deque<Totals> last_minute_;
  double sampled_at_ = 0;
  double sample_interval_ = 1;
  double saved_at_ = 0;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PROGRESS_H_
