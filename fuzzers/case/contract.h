#ifndef FUZZERS_CASE_CONTRACT_H_
#define FUZZERS_CASE_CONTRACT_H_

// All that the harness knows of a bridge in one mode. The generator draws only what the
// capabilities allow, and the model demands only what the promises say.

#include <cstdint>

#include "fuzzers/case/capabilities.h"
#include "fuzzers/case/choices.h"

namespace bridgefuzz {

// An object's *state* is what scripts attach to its wrapper: properties and weak entries.
struct Promises {
  // Whose state survives while only native code owns them. Any other wrapper is plainly weak.
  enum class Scope : uint8_t {
    kNobody,
    kSubclasses,
    kAll,
    kTypeScriptSubclasses,
    kUnspecified,  // The wrapper of an owned object may survive, or not.
  };
  // How it survives, which decides what else does.
  enum class Keeping : uint8_t {
    kByResurrection,  // A finalizer puts the wrapper back. Wrappers that only it reaches retire.
    kByRooting,       // The wrapper is a root.
    kByMirroring,     // The wrapper dies, and the next one shows a copy of its properties.
  };
  // What the weak collections key on. The two differ only where a wrapper dies before its object.
  enum class WeakKey : uint8_t { kWrapper, kObject };
  enum class ReleaseThread : uint8_t {
    kAny,
    kHome,  // The runtime's own thread, if the wrapper was made there.
  };
  enum class ReleaseTime : uint8_t { kAtOnce, kByNextTurn };

  constexpr bool Covers(ObjectClass kind) const {
    return scope == Scope::kAll || (scope == Scope::kSubclasses && kind != ObjectClass::kPlain) ||
           (scope == Scope::kTypeScriptSubclasses && kind == ObjectClass::kTypeScript);
  }
  bool operator==(const Promises&) const = default;

  Scope scope = Scope::kNobody;
  Keeping keeping = Keeping::kByRooting;
  WeakKey weak_key = WeakKey::kWrapper;
  ReleaseThread release_thread = ReleaseThread::kAny;
  // When a wrapper that has been let go gives up its retains, unless it must change threads.
  ReleaseTime release_time = ReleaseTime::kAtOnce;
  int retains_per_wrapper = 1;
  // How many forced full collections in a row are sure to find a wrapper that nothing holds.
  int collections_to_release = 1;
  // A runtime has at most one usable wrapper for an object. If not, each has retains of its own.
  bool one_wrapper = true;
  // A new wrapper takes over the release for which a dead one waits, in place of a new retain.
  bool takes_over = true;
  // When the bridge learns that native code has let go of a callback, or of an object off the main
  // thread. Until then it may keep the function or the wrapper.
  ReleaseTime notice_time = ReleaseTime::kAtOnce;
};

struct Contract {
  CapabilitySet capabilities = {};
  Promises promises = {};
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CONTRACT_H_
