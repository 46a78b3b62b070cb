// What may remain of a case once it has let go of everything.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "fuzzers/model/checks.h"

namespace bridgefuzz {
namespace {

std::set<NameId> Survivors(const World& world) {
  std::set<NameId> names;
  for (NameId name = 0; std::cmp_less(name, world.objects.size()); ++name) {
    if (world.objects[name].alive) names.insert(name);
  }
  return names;
}

// The sets of objects that ties connect.
class Clusters {
 public:
  explicit Clusters(const World& world) : leaders_(world.objects.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (const Tie& tie : world.project.ties) leaders_[LeaderOf(tie.holder)] = LeaderOf(tie.held);
  }

  NameId LeaderOf(NameId name) const {
    while (leaders_[name] != name) name = leaders_[name];
    return name;
  }

 private:
  std::vector<NameId> leaders_;
};

// The clusters in which the case may have closed a retain cycle itself, unknowingly. All members of
// a cycle survive, and they have at least as many ties as there are of them.
std::set<NameId> MayHaveCycle(const World& world, const Clusters& clusters,
                              const std::set<NameId>& survivors) {
  struct Tally {
    int objects = 0;
    int ties = 0;
    int survivors = 0;
    bool in_doubt = false;
    bool was_given_survivor = false;  // Which may then hold itself.
  };
  std::map<NameId, Tally> tallies;
  for (NameId name = 0; std::cmp_less(name, world.objects.size()); ++name) {
    Tally& tally = tallies[clusters.LeaderOf(name)];
    ++tally.objects;
    tally.survivors += survivors.contains(name);
  }
  for (const Tie& tie : world.project.ties) {
    Tally& tally = tallies[clusters.LeaderOf(tie.holder)];
    ++tally.ties;
    tally.in_doubt |= tie.either_way;
    tally.was_given_survivor |= !tie.is_result && survivors.contains(tie.held);
  }
  std::set<NameId> leaders;
  for (const auto& [leader, tally] : tallies) {
    if (tally.in_doubt && tally.ties >= tally.objects &&
        (tally.survivors > 1 || tally.was_given_survivor)) {
      leaders.insert(leader);
    }
  }
  return leaders;
}

// Takes out the survivors that are no fault of anyone's. Says whether the project's code may then
// be holding JavaScript values by right as well.
bool Excuse(const World& world, Inspector& inspector, std::set<NameId>& survivors) {
  const Clusters clusters(world);
  const ProjectState& project = world.project;
  std::set<NameId> excused = MayHaveCycle(world, clusters, survivors);
  const bool has_pending_work = inspector.Activity().has_pending_work;
  if (!survivors.empty() && (has_pending_work || project.may_use_globals)) {
    for (const NameId name : inspector.InUseByProject(project.may_use_globals))
      excused.insert(clusters.LeaderOf(name));
  }
  if (excused.empty() && !has_pending_work && !project.class_keeps_values) return false;
  // Nothing shows the way from native code through a JavaScript value to what that has captured.
  for (const auto& [id, runtime] : world.runtimes) {
    for (const NodeId node : runtime.captured)
      excused.insert(clusters.LeaderOf(runtime.nodes[node].name));
  }
  std::erase_if(survivors, [&](NameId name) { return excused.contains(clusters.LeaderOf(name)); });
  return true;
}

// One leaked object keeps others alive, so this prefers one that no other survivor may hold.
World::Verdict BlameSurvivor(const World& world, const std::set<NameId>& survivors) {
  const auto root = std::ranges::find_if(survivors, [&](NameId name) {
    return std::ranges::none_of(survivors, [&](NameId other) {
      return other != name && world.objects[other].ever_held.contains(name);
    });
  });
  const NameId name = root == survivors.end() ? *survivors.begin() : *root;
  return {Check::kLeak, "alive after everything was let go",
          fmt::format("{} is alive after everything was let go", world.NameOf(name)), name,
          "deallocated"};
}

std::optional<World::Verdict> FindUnnamed(const World& world, Inspector& inspector) {
  std::optional<World::Verdict> leak;
  const ProcessHoldings holdings = inspector.Holdings();
  const auto check = [&](std::string_view what, int found) {
    if (found == 0 || (found < 0 && holdings.has_leftovers) || leak) return;
    leak = {Check::kLeak, what,
            found < 0 ? DescribeDeficit(what, found)
                      : fmt::format("{} {} remain after everything was let go", found, what)};
  };
  const bool has_census = world.Has(Capability::kCensus);
  for (const auto& [id, runtime] : world.runtimes) {
    if (!runtime.inspectable()) continue;
    const RuntimeHoldings own = has_census ? inspector.Holdings(id) : RuntimeHoldings{};
    check("wrappers", own.wrappers);
    check("pending releases", own.pending_releases);
    check("references to JavaScript values", own.references + own.unswept_references);
    check("canary states", own.states + own.unswept_states);
    check("finalization registrations",
          static_cast<int>(std::ranges::count_if(runtime.registrations, [](const auto& entry) {
            return !entry.delivered && !entry.cancelled;
          })));
  }
  check("unnamed fixtures", holdings.fixtures);
  if (!has_census) return leak;
  check("retains of the bridge", holdings.retains);
  check("blocks made from functions", holdings.blocks);
  check("adapters", holdings.adapters);
  check("canary states", holdings.states);
  return leak;
}

}  // namespace

std::optional<World::Verdict> FindLeak(const World& world, Inspector& inspector) {
  const std::set<NameId> survivors = Survivors(world);
  return survivors.empty() ? FindUnnamed(world, inspector) : BlameSurvivor(world, survivors);
}

void CheckLeaks(World& world, Inspector& inspector) {
  std::optional<World::Verdict> leak = FindLeak(world, inspector);
  if (!leak) return;
  std::set<NameId> survivors = Survivors(world);
  if (world.has_project && Excuse(world, inspector, survivors)) {
    world.project.has_survivors = true;
    if (survivors.empty()) return;
    leak = BlameSurvivor(world, survivors);
  }
  world.project.has_leaked =
      world.has_project && (!leak->about || world.objects[*leak->about].entrusted);
  world.Fail(*std::move(leak));
}

}  // namespace bridgefuzz
