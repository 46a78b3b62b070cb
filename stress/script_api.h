#ifndef STRESS_SCRIPT_API_H_
#define STRESS_SCRIPT_API_H_

#include <functional>

#include "runtime/include/bridge.h"

namespace bridgefuzz::stress {

// The declarations of what scenarios call. `on_progress` is for the watchdog.
bridge::Metadata ScenarioApi(std::function<void()> on_progress);

}  // namespace bridgefuzz::stress

#endif  // STRESS_SCRIPT_API_H_
