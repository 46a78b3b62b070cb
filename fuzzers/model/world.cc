#include "fuzzers/model/world.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace bridgefuzz {
namespace {

constexpr auto kCauseNames =
    std::to_array<std::string_view>({"use", "construction", "first wrap", "re-wrap", "take-over",
                                     "collection", "explicit release", "drain", "teardown"});

std::string_view KindOf(Shape shape) {
  if (shape == Shape::kNativeBlock) return "native block";
  if (shape == Shape::kFunction) return "function";
  return IsValue(shape) ? "adapter" : "object";
}

// The operation, with the words that say who owns what: "wrap retained".
std::string Convention(const Action& action) {
  const OperationSpec& spec = action.spec();
  std::string words(spec.keyword);
  if (action.opcode == Opcode::kNew) return words;
  const size_t position = action.opcode == Opcode::kReturn ? 2 : 1;
  if (!spec.arguments[position].IsWord()) return words;
  const std::string_view word = spec.arguments[position].ChoiceWord(action.arguments[position]);
  return word.empty() ? words : fmt::format("{} {}", words, word);
}

}  // namespace

void RuntimeState::Count(Counter counter, Truth happened) {
  if (happened != Truth::kNo) ++(*this)[counter].room;
  if (happened == Truth::kYes) ++(*this)[counter].low;
}

void RuntimeState::SetHolds(Binding& binding, Holds holds) {
  for (const auto& [counted, times] : {std::pair(binding.holds, -1), std::pair(holds, 1)}) {
    wrappers.Add(counted == kOnlyWrapped, counted.Has(Hold::kWrapped), times);
    queued.Add(counted == kOnlyQueued, counted.Has(Hold::kQueued), times);
  }
  binding.holds = holds;
}

Facts RuntimeState::FactsOf(NodeId node) const {
  const Facts& own = nodes[node].facts;
  const NodeId state = nodes[node].mirrored ? bindings.at(nodes[node].name).state : kNoNode;
  if (state == kNoNode) return own;
  Facts shown = nodes[state].facts;
  if (own.HasEntries()) {
    shown.in_weak_map = own.in_weak_map;
    shown.in_weak_set = own.in_weak_set;
    shown.weak_link = own.weak_link;
  }
  return shown;
}

NodeId RuntimeState::Add(Node node) {
  nodes.push_back(std::move(node));
  return static_cast<NodeId>(nodes.size() - 1);
}

World::World(const Case& input, const Contract& contract)
    : input(input),
      capabilities(contract.capabilities),
      promises(contract.promises),
      has_project(std::ranges::any_of(input.operations,
                                      [](const Operation& line) {
                                        return line.spec().area == Area::kProject ||
                                               (line.nested &&
                                                line.nested->spec().area == Area::kProject);
                                      })),
      stressed(!(input.options & kCollectorOptions).empty()),
      objects(input.names.size()) {
  runtimes[kFirstRuntime] = {};
}

std::string World::Describe(NameId found) const {
  if (found == kNil) return "nil";
  if (found == kNSNull) return "NSNull";
  return found >= 0 && std::cmp_less(found, objects.size()) ? NameOf(found) : "some other object";
}

bool World::InScope(NameId name) const {
  return IsNativeObject(objects[name].shape) && promises.Covers(objects[name].kind);
}

bool World::IsLive(RuntimeId id) const {
  const auto found = runtimes.find(id);
  return found != runtimes.end() && found->second.live();
}

bool World::LostOnItsWay(const Action& fetch) const {
  using enum Opcode;
  return (fetch.opcode == kWrap || fetch.opcode == kWrapVia || fetch.opcode == kSubstitute) &&
         !objects[fetch.arguments[0]].alive &&
         (met_stray_collection || !Has(Capability::kSeenCollections));
}

void World::Touch(NameId name, Cause cause) {
  Touch(name);
  objects[name].cause = cause;
}

void World::AddOwners(NameId name, int direct, int owning_objects) {
  Object& object = objects[name];
  if (object.Owners() == 0) object.owned_since_line = line;
  object.direct_owners += direct;
  object.owning_objects += owning_objects;
  Touch(name);
  if (object.Owners() == 0 && promises.notice_time == Promises::ReleaseTime::kByNextTurn &&
      (place.thread != Thread::kMain || IsValue(object.shape))) {
    object.release_unnoticed = true;
  }
  if (!IsValue(object.shape) || object.alive == (object.Owners() > 0)) return;
  object.alive = !object.alive;
  if (object.data != kNil) Touch(object.data);
  (object.shape == Shape::kFunction ? live_functions : live_adapters) += object.alive ? 1 : -1;
}

void World::Fail(Verdict verdict) {
  if (failure) return;
  std::string signature(verdict.rule);
  failed_object = verdict.about;
  if (verdict.about && !Has(Capability::kSeenCollections)) {
    signature += fmt::format(" / {}", KindOf(objects[*verdict.about].shape));
    if (verdict.check == Check::kRetainCount || verdict.check == Check::kEarlyDealloc) {
      const auto use = uses.find(*verdict.about);
      if (use != uses.end()) signature += " in " + Convention(use->second);
    }
  } else if (verdict.about) {
    const Object& object = objects[*verdict.about];
    const bool merged = !verdict.by_crossing && object.cause <= Cause::kRewrap;
    signature += fmt::format(" / {} after {}", KindOf(object.shape),
                             kCauseNames[static_cast<size_t>(merged ? Cause::kUse : object.cause)]);
  }
  failure = Failure{.check = verdict.check,
                    .title = std::move(verdict.title),
                    .signature = std::move(signature),
                    .expected = std::move(verdict.expected)};
}

}  // namespace bridgefuzz
