#include "supervisor/search/shares.h"

#include <cmath>

namespace bridgefuzz {
namespace {

constexpr double kFloor = 0.5;
constexpr double kFadeSeconds = 30;
// Each is taken to have run this long at the average rate, so that one turn does not decide
// everything, and one that has had to wait is not thought barren.
constexpr double kPriorSeconds = 1;
// Where nobody finds anything, the weights alone decide.
constexpr double kLeastFindsPerSecond = 0.01;

}  // namespace

double Shares::FindsPerSecond(const Account& account) const {
  const double average = recent_finds_ / (recent_seconds_ + kPriorSeconds);
  return kLeastFindsPerSecond + (account.recent_finds + average * kPriorSeconds) /
                                    (account.recent_seconds + kPriorSeconds);
}

double Shares::ShareOf(size_t index) const {
  double weights = 0;
  double yields = 0;
  for (const Account& account : accounts_) {
    weights += account.weight;
    yields += account.weight * FindsPerSecond(account);
  }
  const Account& own = accounts_[index];
  return own.weight * (kFloor / weights + (1 - kFloor) * FindsPerSecond(own) / yields);
}

// Stride scheduling: the turn goes to whoever would have been charged least after it.
size_t Shares::BeginTurn(double seconds) {
  size_t next = 0;
  double least = INFINITY;
  for (size_t i = 0; i < accounts_.size(); ++i) {
    const double charged = accounts_[i].charged + seconds / ShareOf(i);
    if (charged >= least) continue;
    least = charged;
    next = i;
  }
  accounts_[next].charged = least;
  return next;
}

void Shares::EndTurn(size_t index, double planned_seconds, double seconds, size_t finds) {
  Account& account = accounts_[index];
  account.charged += (seconds - planned_seconds) / ShareOf(index);
  // They share their features, so what one found long ago says little, whoever has run since.
  const double fade = std::exp(-seconds / kFadeSeconds);
  for (Account& each : accounts_) {
    each.recent_finds *= fade;
    each.recent_seconds *= fade;
  }
  account.recent_finds += static_cast<double>(finds);
  account.recent_seconds += seconds;
  recent_finds_ = recent_finds_ * fade + static_cast<double>(finds);
  recent_seconds_ = recent_seconds_ * fade + seconds;
}

}  // namespace bridgefuzz
