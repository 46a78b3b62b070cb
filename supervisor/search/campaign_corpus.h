#ifndef SUPERVISOR_SEARCH_CAMPAIGN_CORPUS_H_
#define SUPERVISOR_SEARCH_CAMPAIGN_CORPUS_H_

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "supervisor/search/backlog.h"
#include "supervisor/search/corpus.h"
#include "supervisor/search/features.h"
#include "supervisor/search/parents.h"
#include "supervisor/search/worker_pool.h"

namespace bridgefuzz {

// The one owner of a campaign's cases and features. Any thread may use it.
//
// Each engine has a *lead* build, that of its first sanitizer. Only transitions and the lead's
// edges earn a case its place, or the same code would earn one for each sanitizer.
class CampaignCorpus {
 public:
  CampaignCorpus(Session& session, WorkerPool& workers, std::vector<Configuration> configurations,
                 std::vector<const TargetSpec*> targets);

  // Runs the next saved case: first each on the leads, and then each on the other builds. False if
  // none is left.
  bool LoadNext();
  // Whether the features of all saved cases are known.
  bool knows_saved_features() const { return leads_loaded_; }

  // Makes a generated case a candidate if it has a feature that is wanted. It is a parent at once.
  // Returns how many of its members were the first to reach one.
  size_t Consider(const Configuration& configuration, const Execution& execution);

  // Has one candidate admitted or turned away. False if none waits.
  bool AdmitNext(Clock::time_point deadline);

  Parents& parents() { return parents_; }
  const FeatureSet& features() const { return features_; }
  CorpusTally tally() const;

 private:
  std::vector<std::filesystem::path> ListSaved();
  Backlog MakeBacklog(bool of_leads) const;
  bool IsLead(const Configuration& configuration) const;
  // Covers the edges of a build that is no lead, only so that they are counted, and gives the rest.
  Reached Decisive(const Configuration& configuration, Reached reached);
  void AddParents(const Candidate& candidate);
  void Save(const Case& admitted);

  Session& session_;
  WorkerPool& workers_;
  const std::vector<Configuration> configurations_;
  const std::vector<const TargetSpec*> targets_;
  // A run with planted faults has none, unless it is given one.
  const std::optional<Corpus> working_;
  const Corpus added_;

  mutable std::mutex mutex_;
  CorpusTally tally_;                       // Guarded by `mutex_`.
  std::set<std::filesystem::path> failed_;  // Likewise.
  const std::vector<std::filesystem::path> saved_;
  Backlog for_leads_;
  Backlog for_others_;
  std::atomic<bool> leads_loaded_ = false;
  FeatureSet features_;
  Parents parents_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_CAMPAIGN_CORPUS_H_
