#include "supervisor/search/shares.h"

#include <cmath>

namespace bridgefuzz {
namespace {

constexpr double kFloor = 0.5;
constexpr double kFadeSeconds = 10;
// As if each had begun with a little luck, so that one turn does not decide everything.
constexpr double kPriorFinds = 0.1;
constexpr double kPriorSeconds = 1;

}  // namespace

double Shares::Account::FindsPerSecond() const {
  return (recent_finds + kPriorFinds) / (recent_seconds + kPriorSeconds);
}

double Shares::ShareOf(size_t index) const {
  double weights = 0;
  double yields = 0;
  for (const Account& account : accounts_) {
    weights += account.weight;
    yields += account.weight * account.FindsPerSecond();
  }
  const Account& own = accounts_[index];
  return own.weight * (kFloor / weights + (1 - kFloor) * own.FindsPerSecond() / yields);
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
  const double fade = std::exp(-seconds / kFadeSeconds);
  account.recent_finds = account.recent_finds * fade + static_cast<double>(finds);
  account.recent_seconds = account.recent_seconds * fade + seconds;
}

}  // namespace bridgefuzz
