#ifndef RUNTIME_LIFETIME_SETTINGS_H_
#define RUNTIME_LIFETIME_SETTINGS_H_

#include <array>
#include <atomic>
#include <string_view>

namespace bridge {

// Indexed by LifetimeMode and by LifetimeScope.
inline constexpr std::array<std::string_view, 3> kModeNames = {"resurrecting", "rooted", "canary"};
inline constexpr std::array<std::string_view, 2> kScopeNames = {"extended", "all"};

// What `ns:runtime` can change. It belongs to the process, and workers may only read it.
struct Settings {
  std::atomic<bool> throws_on_released = false;

#ifdef NDEBUG
  std::atomic<bool> warnings = false;
#else
  std::atomic<bool> warnings = true;
#endif
};

inline Settings& ProcessSettings() {
  static Settings settings;
  return settings;
}

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_SETTINGS_H_
