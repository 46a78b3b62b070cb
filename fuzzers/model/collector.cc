// What a collection must keep and what it must find. Everything between the two may go either way.

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzzers/model/rules.h"

namespace bridgefuzz {
namespace {

// For each node, whether it is reachable.
class Marking {
 public:
  explicit Marking(const RuntimeState& runtime)
      : runtime_(runtime), marks_(runtime.nodes.size(), Truth::kNo) {}

  Truth operator[](NodeId node) const { return marks_[node]; }

  void MarkFrom(NodeId root, Truth certainty) {
    Visit(root, certainty);
    while (!work_.empty()) {
      const NodeId id = work_.back();
      work_.pop_back();
      const Node& node = runtime_.nodes[id];
      Visit(node.facts.link, marks_[id]);
      Visit(node.facts.weak_link, marks_[id]);
      for (const NodeId link : node.possible_links) Visit(link, Truth::kMaybe);
    }
  }

 private:
  void Visit(NodeId node, Truth certainty) {
    if (node == kNoNode || marks_[node] >= certainty) return;
    if (runtime_.nodes[node].exists == Truth::kNo) return;
    marks_[node] = certainty;
    work_.push_back(node);
  }

  const RuntimeState& runtime_;
  std::vector<Truth> marks_;
  std::vector<NodeId> work_;
};

Truth IsWrapped(const Binding& binding) {
  if (binding.wrapper == kNoNode) return Truth::kNo;
  return binding.holds == kOnlyWrapped ? Truth::kYes : Truth::kMaybe;
}

class Collection {
 public:
  Collection(World& world, RuntimeState& runtime, Place place, Thoroughness thoroughness)
      : world_(world),
        runtime_(runtime),
        place_(place),
        thoroughness_(thoroughness),
        marking_(runtime) {}

  void Run() {
    for (const Counter counter :
         {Counter::kResurrections, Counter::kCollected, Counter::kPromotions, Counter::kDemotions,
          Counter::kQueuedReleases}) {
      runtime_[counter].room += runtime_.borrowings + runtime_.discarded_receivers;
    }
    if (thoroughness_ == Thoroughness::kExact) {
      runtime_.wrappers.high -= runtime_.discarded_receivers;
      runtime_.discarded_releases += std::exchange(runtime_.discarded_receivers, 0);
    }
    MarkRoots();
    MarkHandlers();
    if (world_.Resurrects()) {
      RunFinalizers();
    } else {
      ClearPhantoms();
    }
    for (auto& [name, binding] : runtime_.bindings) {
      RetireOthers(name, binding);
      Object& buffer = world_.objects[name];
      if (buffer.retains_data == Truth::kYes && binding.value != kNoNode &&
          runtime_.nodes[binding.value].exists != Truth::kYes) {
        buffer.retains_data = Truth::kMaybe;
        world_.Touch(buffer.data);
      }
    }
  }

 private:
  // An inexact collection may miss garbage, and may see retains that last less than a line.
  Truth AtLeastMaybe(Truth truth) const {
    return thoroughness_ == Thoroughness::kExact ? truth : std::max(truth, Truth::kMaybe);
  }

  // Whether native code owns the object throughout this collection.
  Truth IsOwned(NameId name) const {
    const Object& object = world_.objects[name];
    const auto doubt = world_.overlap.doubtful.find(name);
    if (doubt != world_.overlap.doubtful.end() && object.Owners() <= doubt->second) {
      return Truth::kMaybe;
    }
    if (object.Owners() > 0) {
      // Marking in steps reads the count as it begins, some time after the last full collection.
      const bool read_earlier = world_.stressed && world_.Roots() &&
                                object.owned_since_line >= runtime_.full_collection_lines[0];
      return read_earlier ? Truth::kMaybe : Truth::kYes;
    }
    if (object.project_retains.high > 0) {
      return object.project_retains.low > 0 && !world_.stressed ? Truth::kYes : Truth::kMaybe;
    }
    const bool has_buffer = std::ranges::any_of(object.buffers, [&](NameId buffer) {
      return RetainsOfData(world_.objects[buffer]).high > 0;
    });
    // The retain of an earlier wrapper looks like an owner's.
    const bool in_doubt =
        has_buffer || object.release_unnoticed || !runtime_.bindings.at(name).others.empty();
    return AtLeastMaybe(in_doubt ? Truth::kMaybe : Truth::kNo);
  }

  // Whether its value, or its canary state, is a root throughout.
  Truth IsAlive(NameId name) const {
    const Object& object = world_.objects[name];
    if (world_.overlap.dying.contains(name)) return Truth::kMaybe;
    if (IsValue(object.shape) && world_.overlap.doubtful.contains(name)) return IsOwned(name);
    if (object.alive) return Truth::kYes;
    if (object.borrowings > 0) return Truth::kMaybe;
    return IsValue(object.shape) && object.release_unnoticed ? Truth::kMaybe : Truth::kNo;
  }

  Truth IsProtected(NameId name) const {
    const Object& object = world_.objects[name];
    if (!world_.InScope(name)) return Truth::kNo;
    // The hooks that keep the flag only forward once the runtime of their class is gone.
    return !object.extended() || world_.MustAdmit(object.maker) ? IsOwned(name) : Truth::kMaybe;
  }

  void MarkRoots() {
    for (const Timer& timer : runtime_.timers) marking_.MarkFrom(timer.node, Truth::kYes);
    for (const Continuation& waiting : runtime_.continuations)
      marking_.MarkFrom(waiting.node, Truth::kYes);
    for (const Observation& observation : world_.observations) {
      if (observation.way == ObserveWay::kBlock && observation.runtime == runtime_.id)
        marking_.MarkFrom(observation.node, Truth::kYes);
    }
    for (const NodeId node : runtime_.captured) marking_.MarkFrom(node, Truth::kMaybe);
    for (auto& [name, binding] : runtime_.bindings) {
      marking_.MarkFrom(binding.variable, Truth::kYes);
      marking_.MarkFrom(binding.alias, Truth::kYes);
      marking_.MarkFrom(binding.value, IsAlive(name));
      marking_.MarkFrom(binding.state, IsAlive(name));
      if (world_.Roots() && binding.wrapper != kNoNode && world_.InScope(name)) {
        const Truth owned = IsOwned(name);
        marking_.MarkFrom(binding.wrapper, std::min(owned, IsWrapped(binding)));
        CountRooting(binding, owned);
      }
      if (world_.promises.scope == Promises::Scope::kUnspecified) {
        const Truth kept = std::min(IsOwned(name), Truth::kMaybe);
        marking_.MarkFrom(binding.wrapper, kept);
        if (world_.objects[name].Owners() == 0) continue;
        for (const NodeId other : binding.others) marking_.MarkFrom(other, kept);
      }
    }
  }

  void MarkHandlers() {
    const auto must_last = [this](const Handler& handler) {
      if (!handler.certain) return false;
      const NodeId wrapper = runtime_.bindings.at(handler.source).wrapper;
      return IsOwned(handler.source) == Truth::kYes ||
             (wrapper != kNoNode && marking_[wrapper] == Truth::kYes);
    };
    for (const Handler& handler : runtime_.handlers) marking_.MarkFrom(handler.node, Truth::kMaybe);
    // One handler may hold the source of another.
    for (ptrdiff_t marked = -1, lasting = 0; marked < lasting;) {
      marked = std::ranges::count_if(runtime_.handlers, must_last);
      for (const Handler& handler : runtime_.handlers) {
        if (must_last(handler)) marking_.MarkFrom(handler.node, Truth::kYes);
      }
      lasting = std::ranges::count_if(runtime_.handlers, must_last);
    }
    for (Handler& handler : runtime_.handlers) handler.certain = must_last(handler);
  }

  void RetireOthers(NameId name, Binding& binding) {
    for (NodeId& other : binding.others) {
      if (other != kNoNode && runtime_.nodes[other].exists == Truth::kNo) other = kNoNode;
      world_.Touch(name);
    }
    if (world_.promises.release_time == Promises::ReleaseTime::kAtOnce && place_ == runtime_.home) {
      std::erase(binding.others, kNoNode);
    }
  }

  void CountRooting(Binding& binding, Truth owned) {
    runtime_.Count(Counter::kPromotions, Truth::kMaybe);
    runtime_.Count(Counter::kDemotions, Truth::kMaybe);
    if (thoroughness_ != Thoroughness::kExact || IsWrapped(binding) != Truth::kYes) return;
    if (binding.rooted == Truth::kNo && owned == Truth::kYes) ++runtime_[Counter::kPromotions].low;
    if (binding.rooted == Truth::kYes && owned == Truth::kNo) ++runtime_[Counter::kDemotions].low;
    binding.rooted = owned;
  }

  void Sweep() {
    for (NodeId id = 0; std::cmp_less(id, runtime_.nodes.size()); ++id) {
      Node& node = runtime_.nodes[id];
      // The weak entries of a finalized wrapper last until the next full collection.
      if (thoroughness_ == Thoroughness::kYoung && node.release == Node::Release::kCollected) {
        continue;
      }
      const Truth kept = AtLeastMaybe(marking_[id]);
      node.exists = kept == Truth::kYes ? kept : std::min(node.exists, kept);
    }
  }

  void RetireUnless(NameId name, Truth survives) {
    if (survives == Truth::kYes) return;
    runtime_.Count(Counter::kCollected, Truth::kMaybe);
    if (thoroughness_ != Thoroughness::kUnseen) world_.Touch(name, Cause::kCollection);
    Retire(world_, runtime_, name, place_, survives == Truth::kNo ? Truth::kYes : Truth::kMaybe);
  }

  void ClearPhantoms() {
    Sweep();
    for (const auto& [name, binding] : runtime_.bindings) {
      if (binding.wrapper == kNoNode) continue;
      const Truth survives = AtLeastMaybe(marking_[binding.wrapper]);
      // A wrapper that can still be reached cannot have died in an earlier collection.
      if (survives == Truth::kYes) Narrow(world_, runtime_, name, kOnlyWrapped);
      RetireUnless(name, survives);
    }
  }

  void NoteStateLoss(NameId name, const Binding& binding, Truth survives) {
    if (survives == Truth::kYes || !runtime_.FactsOf(binding.wrapper).HasProperties()) return;
    if (!world_.warnings && runtime_.id == kFirstRuntime) return;
    const bool shared = world_.runtimes.size() > 1;
    if (IsOwned(name) == Truth::kNo && !shared) return;
    const bool certain = survives == Truth::kNo && IsWrapped(binding) == Truth::kYes &&
                         IsOwned(name) == Truth::kYes && runtime_.id == kFirstRuntime;
    runtime_.Count(Counter::kStateLostCandidates, certain ? Truth::kYes : Truth::kMaybe);
    runtime_.candidates.push_back({name, certain});
  }

  // Protection is a veto and not a root. Every wrapper with a finalizer stays on the heap for this
  // collection, with all that it reaches, whether it is then re-armed or retired.
  void RunFinalizers() {
    struct Unreached {
      NameId name;
      Truth reached;
    };
    std::vector<Unreached> unreached;
    for (const auto& [name, binding] : runtime_.bindings) {
      if (binding.wrapper == kNoNode || marking_[binding.wrapper] == Truth::kYes) continue;
      unreached.push_back({name, AtLeastMaybe(marking_[binding.wrapper])});
    }
    for (const auto& [name, reached] : unreached) {
      const Binding& binding = runtime_.bindings[name];
      const bool is_block = world_.objects[name].shape == Shape::kNativeBlock;
      marking_.MarkFrom(binding.wrapper, is_block ? Truth::kMaybe : IsWrapped(binding));
    }
    Sweep();
    for (const auto& [name, reached] : unreached) {
      const Binding& binding = runtime_.bindings[name];
      const Truth vetoed = IsProtected(name);
      const bool certain = reached == Truth::kNo && IsWrapped(binding) == Truth::kYes;
      runtime_.Count(Counter::kResurrections, certain ? vetoed : std::min(vetoed, Truth::kMaybe));
      NoteStateLoss(name, binding, std::max(reached, vetoed));
      RetireUnless(name, std::max(reached, vetoed));
    }
  }

  World& world_;
  RuntimeState& runtime_;
  const Place place_;
  const Thoroughness thoroughness_;
  Marking marking_;
};

}  // namespace

void Collect(World& world, RuntimeState& runtime, Place place, Thoroughness thoroughness) {
  Collection(world, runtime, place, thoroughness).Run();
  LetProjectRun(world);  // In the -dealloc of an object that the case has no name for.
  if (thoroughness == Thoroughness::kFull || thoroughness == Thoroughness::kExact) {
    runtime.full_collection_lines = {runtime.full_collection_lines[1], world.line};
  }
}

void NoteNewGarbage(World& world) {
  for (auto& [id, runtime] : world.runtimes) runtime.collections_in_a_row = 0;
}

}  // namespace bridgefuzz
