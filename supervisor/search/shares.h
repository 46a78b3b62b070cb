#ifndef SUPERVISOR_SEARCH_SHARES_H_
#define SUPERVISOR_SEARCH_SHARES_H_

#include <cstddef>
#include <vector>

namespace bridgefuzz {

// Divides time between alternatives, which are numbered as they are added. Half of the
// time follows the weights alone, which is each one's floor. The other half follows the weights
// times the recent finds per second.
class Shares {
 public:
  void Add(double weight) { accounts_.push_back({weight}); }

  // Whose turn it is. That one is charged `seconds` at once, so that several may run together.
  size_t BeginTurn(double seconds);
  // Corrects the charge to what the turn took.
  void EndTurn(size_t index, double planned_seconds, double seconds, size_t finds);

  // Its part of the time from now on. The parts add up to 1.
  double ShareOf(size_t index) const;

 private:
  struct Account {
    double weight;
    double charged = 0;  // Each turn's seconds, divided by the share at that time.
    // Both fade as any alternative runs.
    double recent_finds = 0;
    double recent_seconds = 0;
  };

  double FindsPerSecond(const Account& account) const;

  std::vector<Account> accounts_;
  // Of all accounts together.
  double recent_finds_ = 0;
  double recent_seconds_ = 0;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_SHARES_H_
