#ifndef SUPERVISOR_SHARDS_CARRIED_BASELINE_H_
#define SUPERVISOR_SHARDS_CARRIED_BASELINE_H_

#include <filesystem>
#include <string>

#include "supervisor/session/session.h"

namespace bridgefuzz {

// The folder that --carry names. Each night is compared with what is there, and then replaces it.
class CarriedBaseline {
 public:
  // Throws InputError if nothing could be stored there.
  explicit CarriedBaseline(std::filesystem::path folder);

  // For --baseline. Empty if there is no report yet, or if it is damaged.
  std::filesystem::path usable() const { return usable_ ? folder_ : std::filesystem::path(); }
  void WarnIfDamaged(Session& session) const;

  // Stores what a baseline needs of the session's saved results.
  void Replace(const Session& session) const;

 private:
  std::filesystem::path folder_;
  bool usable_ = false;
  std::string damage_;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SHARDS_CARRIED_BASELINE_H_
