#ifndef FUZZERS_EXECUTOR_LIFETIME_H_
#define FUZZERS_EXECUTOR_LIFETIME_H_

#include "fuzzers/case/mode.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

inline bridge::WrapperLifetime LifetimeOf(Mode mode) {
  using enum bridge::LifetimeMode;
  return {
      .mode = IsRooted(mode) ? kRooted : (IsCanary(mode) ? kCanary : kResurrecting),
      .scope = HasScopeAll(mode) ? bridge::LifetimeScope::kAll : bridge::LifetimeScope::kExtended};
}

// What the runtime says of itself: "rooted/all".
inline std::string ReportedMode(bridge::Runtime& runtime) {
  return runtime
      .Evaluate(
          "['Mode', 'Scope'].map((key) => require('ns:runtime').getConfig('wrapperLifetime' + key))"
          ".join('/')")
      .value_or("");
}

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_LIFETIME_H_
