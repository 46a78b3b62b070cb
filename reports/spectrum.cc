#include "reports/spectrum.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

namespace bridgefuzz {
namespace {

// Ochiai's coefficient. It is 1 for what all failing runs did, and no passing one.
double Ochiai(Neighbours takers, Neighbours runs) {
  if (takers.failing == 0) return 0;
  return static_cast<double>(takers.failing) /
         std::sqrt(static_cast<double>(runs.failing * (takers.failing + takers.passing)));
}

// Of edges that tie, one that ran later is closer to the failure.
std::tuple<double, bool, uint16_t> Merit(const RankedEdge& edge) {
  return {edge.score, !edge.off_main, edge.last_line};
}

// What a header has inlined is common to many callers, and the edge is that of one of them.
std::optional<CodeLine> TellingLine(std::vector<CodeLine> lines) {
  std::erase_if(lines, [](const CodeLine& line) { return line.line == 0; });
  if (lines.empty()) return std::nullopt;
  const auto found =
      std::ranges::find_if(lines, [](const CodeLine& line) { return !line.file.ends_with(".h"); });
  return found == lines.end() ? lines.back() : *found;
}

}  // namespace

void Spectra::Add(std::span<const EdgeMark> spectrum, bool failed) {
  if (first_.empty()) first_.assign(spectrum.begin(), spectrum.end());
  takers_.resize(first_.size());
  size_t Neighbours::* const outcome = failed ? &Neighbours::failing : &Neighbours::passing;
  ++(runs_.*outcome);
  for (size_t edge = 0; edge < first_.size(); ++edge) {
    takers_[edge].anywhere.*outcome += spectrum[edge].last_line > 0;
    takers_[edge].off_main.*outcome += spectrum[edge].off_main;
  }
}

std::vector<RankedEdge> Spectra::Rank() const {
  std::vector<RankedEdge> ranked;
  for (size_t edge = 0; edge < first_.size(); ++edge) {
    if (first_[edge].last_line == 0) continue;
    // Much of a bridge's code is right on the main thread, and wrong on another.
    const auto& [anywhere, elsewhere] = takers_[edge];
    const bool off_main =
        first_[edge].off_main && Ochiai(elsewhere, runs_) > Ochiai(anywhere, runs_);
    const Neighbours takers = off_main ? elsewhere : anywhere;
    if (takers.passing == runs_.passing) continue;
    ranked.push_back({edge, takers.failing, takers.passing, off_main, Ochiai(takers, runs_),
                      first_[edge].last_line});
  }
  std::ranges::stable_sort(ranked, std::greater(), Merit);
  return ranked;
}

std::vector<SuspectLine> BestLineOfEachFunction(
    std::span<const RankedEdge> ranked,
    const std::function<std::vector<CodeLine>(size_t edge)>& lines_at) {
  struct Function {
    CodeLine line;
    RankedEdge best;
    size_t as_good = 0;  // Of its edges. Where all else ties, more code has more room for a bug.
  };
  std::vector<Function> functions;
  for (const RankedEdge& edge : ranked) {
    const std::optional<CodeLine> line = TellingLine(lines_at(edge.edge));
    if (!line) continue;
    const auto known = std::ranges::find_if(functions, [&line](const Function& function) {
      return function.line.function == line->function && function.line.file == line->file;
    });
    Function& function = known != functions.end() ? *known : functions.emplace_back(*line, edge);
    function.as_good += edge.score == function.best.score;
  }
  std::ranges::stable_sort(functions, std::greater(), [](const Function& function) {
    return std::pair(Merit(function.best), function.as_good);
  });
  std::vector<SuspectLine> suspects;
  for (const auto& [line, best, as_good] : functions) {
    suspects.push_back({line, {}, best.failing, best.passing, best.off_main});
  }
  return suspects;
}

}  // namespace bridgefuzz
