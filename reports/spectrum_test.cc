#include "reports/spectrum.h"

#include <gtest/gtest.h>

namespace bridgefuzz {
namespace {

// A letter for each edge: `m` if the main thread took it, `b` if another did, and `-` if none.
void AddSpectrum(Spectra& spectra, std::string_view letters, bool failed) {
  std::vector<EdgeMark> marks;
  for (const char letter : letters) marks.push_back({letter != '-', letter == 'b'});
  spectra.Add(marks, failed);
}

TEST(Spectra, RanksWhatOnlyFailingRunsDidFirst) {
  Spectra spectra;
  AddSpectrum(spectra, "mmmb-", true);
  AddSpectrum(spectra, "m-mbm", true);
  AddSpectrum(spectra, "mm-mm", false);
  AddSpectrum(spectra, "m--m-", false);
  const std::vector<RankedEdge> ranked = spectra.Rank();
  ASSERT_EQ(ranked.size(), 3U);
  EXPECT_EQ(std::tuple(ranked[0].edge, ranked[0].score, ranked[0].off_main),
            std::tuple(2U, 1.0, false));
  EXPECT_EQ(std::tuple(ranked[1].edge, ranked[1].passing, ranked[1].off_main),
            std::tuple(3U, 0U, true));
  EXPECT_EQ(std::tuple(ranked[2].edge, ranked[2].score), std::tuple(1U, 0.5));
}

TEST(Spectra, GivesOneLineForEachFunctionAndLooksPastHeaders) {
  const std::vector<std::vector<CodeLine>> lines = {{{"Small", "a.cc", 1}},
                                                    {{"get", "a.h", 2}, {"Large", "a.cc", 7}},
                                                    {{"Large", "a.cc", 9}},
                                                    {}};
  const std::vector<RankedEdge> tied = {{.edge = 0}, {.edge = 1}, {.edge = 2}, {.edge = 3}};
  const auto suspects = BestLineOfEachFunction(tied, [&](size_t edge) { return lines[edge]; });
  ASSERT_EQ(suspects.size(), 2U);
  EXPECT_EQ(suspects[0].place, lines[1][1]);
  EXPECT_EQ(suspects[1].place, lines[0][0]);
}

}  // namespace
}  // namespace bridgefuzz
