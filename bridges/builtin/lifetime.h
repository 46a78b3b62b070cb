#ifndef BRIDGES_BUILTIN_LIFETIME_H_
#define BRIDGES_BUILTIN_LIFETIME_H_

#include "bridges/builtin/contracts.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

inline bridge::WrapperLifetime LifetimeOf(Mode mode) {
  const Promises promises = BuiltinContract(mode).promises;
  bridge::WrapperLifetime lifetime;
  if (promises.scope == Promises::Scope::kAll) lifetime.scope = bridge::LifetimeScope::kAll;
  switch (promises.keeping) {
    case Promises::Keeping::kByResurrection:
      lifetime.mode = bridge::LifetimeMode::kResurrecting;
      break;
    case Promises::Keeping::kByRooting:
      lifetime.mode = bridge::LifetimeMode::kRooted;
      break;
    case Promises::Keeping::kByMirroring:
      lifetime.mode = bridge::LifetimeMode::kCanary;
      break;
  }
  return lifetime;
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

#endif  // BRIDGES_BUILTIN_LIFETIME_H_
