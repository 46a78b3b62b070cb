#include <fmt/format.h>

#include "fuzzers/model/checks.h"

namespace bridgefuzz {
namespace {

// What is the case, if that is not what the author wrote. Otherwise empty.
std::string Contradiction(const World& world, const Action& action,
                          const std::optional<Sighting>& seen, Inspector& inspector) {
  using enum Opcode;
  const NameId name = action.arguments[0];
  const Object& object = world.objects[name];
  if (!object.alive && !object.died_on && IsNative(object.shape)) return "was never made";
  if (object.shape == Shape::kUncreated) return "has not been created";
  switch (action.opcode) {
    case kExpectAlive:
      return object.alive ? "" : "is dead";
    case kExpectDead:
      return object.alive ? "is alive" : "";
    case kExpectCount: {
      const int count = object.alive ? inspector.RetainCount(name) : 0;
      return count == action.arguments[2] ? "" : fmt::format("has count {}", count);
    }
    case kExpectDiedOn:
      if (!object.died_on) return "is alive";
      if (object.died_on->thread == action.As<Thread>(2)) return "";
      return fmt::format("died on {}", ThreadName(object.died_on->thread));
    default:
      break;
  }
  if (!seen) return "is not in its variable";
  if (action.opcode == kExpectReleased) return seen->answered == kNil ? "" : "is usable";
  if (action.opcode == kExpectInWeakMap) return seen->in_weak_map ? "" : "is not in the WeakMap";
  const auto wanted =
      action.opcode == kExpectValue ? std::optional(action.arguments[2]) : std::nullopt;
  if (seen->value == wanted) return "";
  return seen->value ? fmt::format("has value {}", *seen->value) : "has no value";
}

// "count 2"
std::string Claim(const Action& action) {
  const auto arguments = action.spec().Arguments();
  const std::string_view word = arguments[1].text;
  if (arguments.size() < 3) return std::string(word);
  switch (arguments[2].kind) {
    case ArgumentKind::kNumber:
      return fmt::format("{} {}", word, action.arguments[2]);
    case ArgumentKind::kThread:
      return fmt::format("{} {}", word, ThreadName(action.As<Thread>(2)));
    default:
      return fmt::format("{} {}", word, arguments[2].text);
  }
}

}  // namespace

void CheckExpectation(World& world, const Action& action, const std::optional<Sighting>& seen,
                      Inspector& inspector) {
  const std::string fact = Contradiction(world, action, seen, inspector);
  if (fact.empty()) return;
  world.Fail({Check::kExpect, Usage(action.spec()),
              fmt::format("{} {}", world.NameOf(action.arguments[0]), fact), std::nullopt,
              Claim(action)});
}

}  // namespace bridgefuzz
