#include "supervisor/search/campaign.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "supervisor/search/operation_runs.h"

namespace bridgefuzz {
namespace {

// Where lines take turns, only V8's and libdispatch's own threads leave TSan anything to find.
constexpr double kTsanShareWithoutGroups = 0.25;

// Turns start short, so that every target soon has had one. They grow with the campaign's age,
// since a turn may have to start a process.
constexpr double kShortestTurnSeconds = 0.2;
constexpr double kLongestTurnSeconds = 3;
constexpr double kTurnShareOfAge = 0.01;

constexpr double kMostLoadingShare = 0.2;  // Of the whole campaign.
// Even the shortest campaign loads this many, before it first fuzzes.
constexpr uint64_t kFirstLoadsByTime = 48;
constexpr uint64_t kFirstLoadsByRuns = 200;

// Under --runs the first admissions go by count. By time, one slow start of a worker would leave a
// short campaign with next to no corpus.
constexpr uint64_t kEarlyAdmissions = 32;
constexpr uint64_t kCasesPerEarlyAdmission = 10;

constexpr uint64_t kFewestAdmissions = 8;
constexpr double kUsualAdmissionSeconds = 1;
// Breeding does not wait for admission, which mostly serves later campaigns. So admission
// starts with a small share. The last must be enough for a slow machine to catch up too.
constexpr double kFirstAdmittingPerFuzzing = 0.1;
constexpr double kLastAdmittingPerFuzzing = 1;
constexpr double kAdmissionRampSeconds = 480;
constexpr double kLongestTrimSeconds = 3;

// The children of one parent begin with the same collections, which a pack then runs once.
constexpr size_t kMostSiblings = 4;
constexpr size_t kFewestParents = 8;
constexpr size_t kCrossOverOdds = 5;
// Under --runs, or the first targets would use up all the cases.
constexpr uint64_t kFewestPacksForEach = 8;

}  // namespace

std::vector<Campaign::Choice> Campaign::ChoicesOf(const Plan& plan) {
  std::vector<Choice> choices;
  for (const TargetSpec* target : plan.targets) {
    for (const Variant& variant : VariantsOf(plan.configurations)) {
      Choice& choice = choices.emplace_back(target, variant);
      for (const Configuration& configuration : plan.configurations) {
        if (configuration.variant == variant) choice.cases[configuration.mode] = 0;
      }
    }
  }
  return choices;
}

// The modes of one build share most of their code, so each further one adds only half.
double Campaign::WeightOf(const Choice& choice) {
  const TargetSpec& target = *choice.target;
  const bool idle_tsan = choice.variant.sanitizer == "tsan" && !target.areas.Has(Area::kThreads) &&
                         target.name != kProjectTarget;
  return target.weight * (1.0 + choice.cases.size()) * (idle_tsan ? kTsanShareWithoutGroups : 1);
}

Campaign::Campaign(Session& session, const Plan& plan)
    : session_(session),
      plan_(plan),
      workers_(session, "fuzz", VariantsOf(plan.configurations), plan.seed,
               !plan.until_failure ? std::function<void(FailedRun)>() : [this](FailedRun failed) {
                 const std::scoped_lock lock(mutex_);
                 if (!first_failure_) first_failure_ = {std::move(failed), SecondsSince(started_at_)};
               }),
      corpus_(session, workers_, plan.configurations, plan.targets),
      progress_(session, workers_, corpus_),
      choices_(ChoicesOf(plan)) {
  for (const Choice& choice : choices_) {
    shares_.Add(WeightOf(choice));
    cases_owed_ += choice.cases.size();
    // So that the report shows what never ran.
    for (const auto& [mode, cases] : choice.cases) {
      session.AddRun({.suite = "fuzz",
                      .cell = Configuration{mode, choice.variant}.cell(),
                      .target = std::string(choice.target->name)});
    }
  }
}

void Campaign::Run() {
  progress_.Update(0, 0);
  session_.Checkpoint();
  const unsigned jobs = session_.options().jobs;
  ParallelFor(jobs, jobs, [this](size_t job) {
    try {
      Work(plan_.seed + 1 + job);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      broken_ = true;
      throw;
    }
  });
  progress_.Finish(SecondsSince(started_at_));
  ReportOperationRuns(session_, plan_.targets, plan_.configurations, progress_.runs());
  if (!first_failure_) workers_.Close();
  session_.Edit([this](Report& report) {
    report.corpus->loading_seconds = spent_.loading;
    report.corpus->admitting_seconds = spent_.admitting;
  });
}

void Campaign::Work(uint64_t seed) {
  Random random(seed);
  for (Load(); Fuzz(random); Load()) {
    Admit();
    std::unique_lock lock(mutex_);
    const double fraction = FractionDone();
    lock.unlock();
    progress_.Update(SecondsSince(started_at_), fraction);
  }
  Admit();
}

bool Campaign::MustStop() const {
  return broken_ || first_failure_ || (plan_.until_failure && FractionDone() >= 1) ||
         (!session_.options().keep_going && session_.HasOpenFinding());
}

double Campaign::FractionDone() const {
  const std::optional<uint64_t> runs = session_.options().runs;
  return runs ? static_cast<double>(cases_ + cases_owed_) / static_cast<double>(*runs)
              : SecondsSince(started_at_) / plan_.seconds;
}

// ---- Loading ----

bool Campaign::MayLoad() const {
  const Options& options = session_.options();
  if (all_loaded_) return false;
  if (loads_ < (options.runs ? kFirstLoadsByRuns : kFirstLoadsByTime)) return true;
  if (options.runs) return loads_ < *options.runs * kMostLoadingShare;
  // A job that begins a load just short of the limit must end it within the limit too.
  constexpr double kMargin = 0.95;
  return FractionDone() < 1 &&
         spent_.loading < kMargin * kMostLoadingShare * plan_.seconds * options.jobs;
}

// It keeps pace with fuzzing, so that a large corpus does not hold that up.
void Campaign::Load() {
  std::unique_lock lock(mutex_);
  const uint64_t first = session_.options().runs ? kFirstLoadsByRuns : kFirstLoadsByTime;
  while (!MustStop() && MayLoad() && (loads_ < first || spent_.loading < spent_.fuzzing)) {
    ++loads_;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    const bool loaded = corpus_.LoadNext();
    lock.lock();
    all_loaded_ |= !loaded;
    spent_.loading += SecondsSince(start);
  }
}

// ---- Fuzzing ----

// However short the campaign, each mode of each choice gets a case.
std::optional<Campaign::Request> Campaign::BeginPack(Choice& choice, bool has_time) {
  const auto least = std::ranges::min_element(choice.cases, {}, [](auto& x) { return x.second; });
  const bool owed = least->second == 0;
  if (MustStop() || (!owed && (!has_time || FractionDone() >= 1))) return std::nullopt;
  cases_owed_ -= owed;
  size_t size = owed ? 1 : choice.pack_size;
  if (const std::optional<uint64_t> runs = session_.options().runs; runs && !owed) {
    const uint64_t fair = std::max<uint64_t>(1, *runs / (kFewestPacksForEach * choices_.size()));
    size = std::min<uint64_t>({size, fair, *runs - cases_ - cases_owed_});
  }
  cases_ += size;
  least->second += size;
  return Request{least->first, size};
}

bool Campaign::Fuzz(Random& random) {
  std::unique_lock lock(mutex_);
  // Those with the smallest shares would otherwise get their first turn after the end.
  const auto untried = std::ranges::find_if(choices_, [](const Choice& choice) {
    return std::ranges::all_of(choice.cases, [](auto& x) { return x.second == 0; });
  });
  const bool catches_up = FractionDone() >= 0.5 && untried != choices_.end();
  if (MustStop() || (FractionDone() >= 1 && !catches_up)) return false;
  const double planned = catches_up ? 0
                                    : std::clamp(SecondsSince(started_at_) * kTurnShareOfAge,
                                                 kShortestTurnSeconds, kLongestTurnSeconds);
  const size_t index = catches_up ? untried - choices_.begin() : shares_.BeginTurn(planned);
  Choice& choice = choices_[index];

  const Clock::time_point start = Clock::now();
  size_t finds = 0;
  const size_t largest_pack = choice.variant.outside() != nullptr ? 1 : choice.target->pack_size;
  while (const std::optional<Request> request = BeginPack(choice, SecondsSince(start) < planned)) {
    lock.unlock();
    const Configuration configuration{request->mode, choice.variant};
    const Execution execution = workers_.Mutate(
        configuration, *choice.target, DrawParents(*choice.target, *request, random),
        session_.options().blind ? std::vector<Opcode>()
                                 : LeastRun(*choice.target, configuration, progress_.runs()));
    progress_.Count(configuration, *choice.target, request->cases, execution);
    finds += corpus_.Consider(configuration, execution);
    lock.lock();
    choice.pack_size = execution.failed ? 1 : std::min(2 * choice.pack_size, largest_pack);
  }
  spent_.fuzzing += SecondsSince(start);
  shares_.EndTurn(index, planned, SecondsSince(start), finds);
  return true;
}

std::vector<protocol::Breeding> Campaign::DrawParents(const TargetSpec& target, Request request,
                                                      Random& random) {
  std::vector<protocol::Breeding> cases(request.cases);
  if (session_.options().blind) return cases;
  const size_t siblings = std::clamp<size_t>(cases.size() / kFewestParents, 1, kMostSiblings);
  std::vector<std::vector<std::string*>> wanted;  // For each draw, who gets it.
  size_t family = 0;
  size_t bred = 0;
  for (protocol::Breeding& breeding : cases) {
    if (DrawsFreshCase(target, random)) continue;
    if (bred++ % siblings == 0) {
      family = wanted.size();
      wanted.emplace_back();
    }
    wanted[family].push_back(&breeding.parent);
    if (random.OneIn(kCrossOverOdds)) wanted.push_back({&breeding.partner});
  }
  const std::vector<std::string> texts =
      corpus_.parents().Draw(target, request.mode, wanted.size(), random);
  for (size_t i = 0; i < texts.size(); ++i) {
    for (std::string* text : wanted[i]) *text = texts[i];
  }
  return cases;
}

// ---- Admitting ----

bool Campaign::MayAdmit() const {
  if (session_.options().runs &&
      admissions_ < std::min(cases_ / kCasesPerEarlyAdmission, kEarlyAdmissions)) {
    return true;
  }
  // A few come after the end, so that even the shortest campaign learns something.
  if (FractionDone() >= 1) return admissions_ < kFewestAdmissions;
  const double age = std::min(1.0, SecondsSince(started_at_) / kAdmissionRampSeconds);
  const double share = std::lerp(kFirstAdmittingPerFuzzing, kLastAdmittingPerFuzzing, age * age);
  return spent_.admitting + kUsualAdmissionSeconds < share * spent_.fuzzing;
}

// Candidates wait for the loading, since a saved case may yet cover their features.
void Campaign::Admit() {
  std::unique_lock lock(mutex_);
  if (MayLoad() && !corpus_.knows_saved_features()) return;
  while (!MustStop() && MayAdmit()) {
    ++admissions_;
    lock.unlock();
    const Clock::time_point start = Clock::now();
    const bool any = corpus_.AdmitNext(SecondsFromNow(kLongestTrimSeconds));
    lock.lock();
    spent_.admitting += SecondsSince(start);
    if (!any) return;
  }
}

}  // namespace bridgefuzz
