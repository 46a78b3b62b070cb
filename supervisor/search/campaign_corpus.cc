#include "supervisor/search/campaign_corpus.h"

#include <algorithm>
#include <map>
#include <utility>

#include "fuzzers/case/printer.h"
#include "fuzzers/case/shrinker.h"
#include "supervisor/search/admission.h"
#include "supervisor/search/pack_members.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {

namespace fs = std::filesystem;

CampaignCorpus::CampaignCorpus(Session& session, WorkerPool& workers,
                               std::vector<Configuration> configurations,
                               std::vector<const TargetSpec*> targets)
    : session_(session),
      workers_(workers),
      configurations_(std::move(configurations)),
      targets_(std::move(targets)),
      working_(session.options().faults.empty() || !session.options().corpus.empty()
                   ? std::optional(Corpus::Working(session.options()))
                   : std::nullopt),
      added_(session.folder() / "corpus"),
      saved_(ListSaved()),
      for_leads_(MakeBacklog(true)),
      for_others_(MakeBacklog(false)) {
  if (session.options().carried && tally_.entries == 0) {
    session.AddWarning("the carried corpus was lost, or this is the first run: it is empty");
  }
}

// Working and committed entries alternate, so that a short run sees some of each.
std::vector<fs::path> CampaignCorpus::ListSaved() {
  const Options& options = session_.options();
  std::vector<fs::path> working = working_ ? working_->Entries() : std::vector<fs::path>();
  if (const std::optional<Shard> shard = options.shard) {
    std::ranges::stable_partition(working, [&shard](const fs::path& path) {
      return fs::hash_value(path.filename()) % shard->count + 1 ==
             static_cast<size_t>(shard->index);
    });
  }
  tally_.entries = working.size();
  const std::vector<fs::path> committed =
      options.no_seeds ? std::vector<fs::path>() : CommittedCases();
  std::vector<fs::path> saved;
  for (size_t i = 0; i < std::max(working.size(), committed.size()); ++i) {
    if (i < working.size()) saved.push_back(working[i]);
    if (i < committed.size()) saved.push_back(committed[i]);
  }
  return saved;
}

Backlog CampaignCorpus::MakeBacklog(bool of_leads) const {
  std::vector<Configuration> chosen = configurations_;
  std::erase_if(chosen, [&](const Configuration& each) { return IsLead(each) != of_leads; });
  // --target leaves out the cases that those targets have no use for.
  const auto is_of_use = [this](const Case& input) {
    return session_.options().targets.empty() ||
           std::ranges::any_of(targets_, [&input](const TargetSpec* target) {
             return target->areas.HasAll(AreasOf(input)) && target->options.HasAll(input.options);
           });
  };
  return {session_, chosen.empty() ? std::vector<fs::path>() : saved_, chosen, is_of_use};
}

bool CampaignCorpus::IsLead(const Configuration& configuration) const {
  return configuration.variant.sanitizer == configurations_.front().variant.sanitizer;
}

Reached CampaignCorpus::Decisive(const Configuration& configuration, Reached reached) {
  if (IsLead(configuration)) return reached;
  const auto edges = std::ranges::lower_bound(reached.features, Feature{Feature::kModelSpace + 1});
  features_.Cover({{edges, reached.features.end()}});
  reached.features.erase(edges, reached.features.end());
  return reached;
}

bool CampaignCorpus::LoadNext() {
  std::optional<Backlog::Entry> entry = for_leads_.Take();
  const bool on_leads = entry.has_value();
  if (!on_leads) {
    leads_loaded_ = true;
    entry = for_others_.Take();
  }
  if (!entry) return false;
  const bool is_working = working_ && entry->path == working_->folder() / entry->path.filename();
  {
    const std::scoped_lock lock(mutex_);
    if (failed_.contains(entry->path)) return true;
    tally_.loaded += on_leads && is_working;
  }

  for (const Configuration& configuration : entry->configurations) {
    Execution execution = workers_.Execute(configuration, entry->input);
    if (execution.failed) {
      if (is_working) working_->SetAside(entry->path);
      const std::scoped_lock lock(mutex_);
      failed_.insert(entry->path);
      tally_.set_aside += is_working;
      break;
    }
    const Reached reached = Decisive(configuration, std::move(execution.reached));
    features_.Cover(reached);
    parents_.CountRun(reached);
    parents_.Add(entry->input, configuration.mode, reached.features);
  }
  return true;
}

size_t CampaignCorpus::Consider(const Configuration& configuration, const Execution& execution) {
  const Reached reached = Decisive(configuration, execution.reached);
  if (session_.options().blind) return 0;
  parents_.CountRun(reached);
  Reached fresh = features_.Wanted(reached);
  if (fresh.features.empty()) return 0;
  size_t finds = 0;
  for (Candidate& candidate :
       SplitByMember({ParseFromWorker(execution.text), configuration.variant.engine,
                      std::move(fresh), execution.layout})) {
    if (candidate.layout.empty()) {
      AddParents(candidate);
    } else {
      const auto runs_of = [this](Feature feature) { return parents_.RunsOf(feature); };
      for (const Candidate& member : GuessMembers(candidate, reached, runs_of)) AddParents(member);
    }
    finds += features_.Offer(std::move(candidate));
  }
  return finds;
}

// Admission takes dozens of runs, and the lines that led to a feature will do until then.
void CampaignCorpus::AddParents(const Candidate& candidate) {
  std::map<std::pair<uint32_t, std::optional<NameId>>, std::vector<Feature>> by_origin;
  for (const Feature feature : candidate.fresh.features) {
    const auto found = candidate.fresh.origins.find(feature);
    Origin origin = found == candidate.fresh.origins.end() ? Origin{} : found->second;
    // An edge may depend on any other object.
    if (feature.space != Feature::kModelSpace) origin.subject.reset();
    by_origin[{origin.last_line, origin.subject}].push_back(feature);
  }
  for (const auto& [origin, features] : by_origin) {
    parents_.Add(
        LinesLeadingTo(candidate.input, {origin.second, origin.first}, candidate.fresh.skipped),
        candidate.input.modes.at(0), features);
  }
}

bool CampaignCorpus::AdmitNext(Clock::time_point deadline) {
  const std::optional<FeatureSet::Goal> goal = features_.TakeGoal();
  if (!goal) return false;
  // The lead's comes first.
  std::vector<Configuration> builds = configurations_;
  std::erase_if(builds, [&candidate = *goal->candidate](const Configuration& each) {
    return each.mode != candidate.input.modes.at(0) || each.variant.engine != candidate.engine;
  });
  Reached latest;
  const std::optional<Case> admitted = Admit(
      *goal, features_,
      [&](const Case& input) { return latest = workers_.Execute(builds.front(), input).reached; },
      deadline);
  if (!admitted) return true;

  // What is new runs under every sanitizer.
  for (size_t i = 1; i < builds.size(); ++i) {
    if (workers_.Execute(builds[i], *admitted).failed) return true;
  }
  parents_.Add(*admitted, builds.front().mode, latest.features);
  Save(*admitted);
  return true;
}

void CampaignCorpus::Save(const Case& admitted) {
  const std::string text = PrintCase(admitted);
  const std::scoped_lock lock(mutex_);
  if (working_ && !working_->Add(text)) return;
  added_.Add(text);
  ++tally_.added;
}

CorpusTally CampaignCorpus::tally() const {
  const std::scoped_lock lock(mutex_);
  CorpusTally tally = tally_;
  tally.features_waiting = features_.CountWaiting();
  return tally;
}

}  // namespace bridgefuzz
