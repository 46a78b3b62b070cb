#include "supervisor/triage/suspects.h"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "base/files.h"
#include "fuzzers/case/neighbours.h"
#include "reports/native_stacks.h"
#include "reports/spectrum.h"
#include "supervisor/triage/code_map.h"

namespace bridgefuzz {
namespace {

constexpr size_t kSuspects = 5;
// In a project's finding, the bridge's lines may tell the cases apart as well, and be no use.
constexpr size_t kProjectsSuspects = 3;
constexpr size_t kMostNeighbours = 80;
constexpr double kNeighbourSeconds = 5;
constexpr size_t kLongestCase = 200;
constexpr size_t kMostRankedEdges = 3'000;

std::vector<EdgeMark> ReadSpectrum(const std::filesystem::path& log) {
  if (!std::filesystem::exists(log)) return {};
  const std::string bytes = ReadFile(log);
  std::vector<EdgeMark> marks(bytes.size() / sizeof(EdgeMark));
  std::memcpy(marks.data(), bytes.data(), marks.size() * sizeof(EdgeMark));
  return marks;
}

std::vector<CodeAddress> ReadEdgeTable(const std::filesystem::path& log) {
  std::istringstream table(ReadFile(log.string() + kEdgeTableSuffix));
  std::vector<CodeAddress> edges;
  size_t count = 0;
  for (std::string module; std::getline(table >> count >> std::ws, module);) {
    for (uint64_t offset = 0; count-- > 0 && table >> offset;) edges.push_back({module, offset});
  }
  return edges;
}

// A neighbour that fails in another way may have met another bug, and counts on neither side.
Spectra RunNeighbours(Session& session, const Configuration& configuration,
                      const Reproducer& reproducer, const std::filesystem::path& log,
                      Clock::time_point deadline) {
  const std::string id = FindingId(*reproducer.attempt.failure);
  Replayer replayer(session, configuration.variant,
                    {.trace = false, .impatient = true, .environment = {{kEdgeLogVariable, log}}});
  const Case& own = reproducer.cases.back();
  Spectra spectra;
  const auto run = [&](const Case& input) {
    const std::optional<Failure> failure = replayer.Run(input).failure;
    const std::vector<EdgeMark> spectrum = ReadSpectrum(log);
    const bool counts = failure ? FindingId(*failure) == id : spectra.runs().failing > 0;
    if (counts && !spectrum.empty()) spectra.Add(spectrum, failure.has_value());
  };
  run(own);
  if (spectra.runs().failing == 0) return spectra;
  deadline = std::min(deadline, SecondsFromNow(kNeighbourSeconds));
  for (Case& neighbour :
       NeighboursOf(own, configuration.contract().capabilities, kMostNeighbours)) {
    if (Clock::now() > deadline) break;
    neighbour.modes = own.modes;
    run(neighbour);
  }
  return spectra;
}

std::vector<SuspectLine> ChooseSuspects(const CodeMap& code, std::vector<RankedEdge> ranked,
                                        const std::vector<CodeAddress>& table) {
  ranked.resize(std::min(ranked.size(), kMostRankedEdges));
  std::vector<CodeAddress> addresses;
  for (const RankedEdge& edge : ranked) addresses.push_back(table.at(edge.edge));
  const auto lines = code.LinesAt(addresses);

  size_t of_project = 0;
  std::vector<SuspectLine> best;
  for (const SuspectLine& suspect :
       BestLineOfEachFunction(ranked, [&](size_t edge) { return lines.at(table[edge]); })) {
    const bool leads = of_project < kProjectsSuspects && IsProjects(suspect.place, code.own_code());
    best.insert(leads ? best.begin() + static_cast<ptrdiff_t>(of_project++) : best.end(), suspect);
  }
  best.resize(std::min(best.size(), kSuspects));
  for (SuspectLine& suspect : best) suspect.source = code.SourceOf(suspect.place);
  return best;
}

}  // namespace

void FindSuspects(Session& session, const Configuration& configuration,
                  const Reproducer& reproducer, Finding& finding, Clock::time_point deadline) {
  const CheckName& check = finding.failure.check;
  if (check == Check::kHang || check == Check::kExpect || reproducer.attempt.at_exit ||
      reproducer.cases.size() > 1 || finding.operations > kLongestCase || Clock::now() > deadline) {
    return;
  }
  TryToExplain(session, [&] {
    const ScratchFolder scratch;
    const std::filesystem::path log = scratch.path() / "edges";
    const Spectra spectra = RunNeighbours(session, configuration, reproducer, log, deadline);
    if (spectra.runs().passing == 0) return;
    finding.suspects =
        ChooseSuspects(CodeMap(session, configuration.variant), spectra.Rank(), ReadEdgeTable(log));
    finding.neighbours = spectra.runs();
  });
}

}  // namespace bridgefuzz
