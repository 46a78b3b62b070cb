#ifndef REPORTS_SPECTRUM_H_
#define REPORTS_SPECTRUM_H_

// Spectrum-based fault localisation. A run's spectrum is the edges of the code that it took.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "fuzzers/case/edge_log_format.h"
#include "reports/report.h"

namespace bridgefuzz {

struct RankedEdge {
  size_t edge = 0;
  size_t failing = 0;  // The runs that took it.
  size_t passing = 0;
  bool off_main = false;  // Only runs that took it off the main thread were counted.
  double score = 0;
  uint16_t last_line = 0;  // Of the first run.
};

class Spectra {
 public:
  // The first is that of the finding's own case. All have the same length.
  void Add(std::span<const EdgeMark> spectrum, bool failed);
  const Neighbours& runs() const { return runs_; }

  // The edges that the first run took, those that best tell failing runs from passing ones first.
  // One that every passing run took as well is left out.
  std::vector<RankedEdge> Rank() const;

 private:
  struct Takers {
    Neighbours anywhere;
    Neighbours off_main;
  };

  std::vector<EdgeMark> first_;
  std::vector<Takers> takers_;
  Neighbours runs_;
};

// The best first. `lines_at` gives an edge's lines, of which all but the last are inlined.
std::vector<SuspectLine> BestLineOfEachFunction(
    std::span<const RankedEdge> ranked,
    const std::function<std::vector<CodeLine>(size_t edge)>& lines_at);

}  // namespace bridgefuzz

#endif  // REPORTS_SPECTRUM_H_
