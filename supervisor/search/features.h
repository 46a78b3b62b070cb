#ifndef SUPERVISOR_SEARCH_FEATURES_H_
#define SUPERVISOR_SEARCH_FEATURES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/case_pack.h"

namespace bridgefuzz {

// Something that a case can reach: a transition of the model, or an edge of one build's code.
struct Feature {
  // All builds share the model. Every other space is the edges of one build.
  static constexpr uint32_t kModelSpace = 0;

  auto operator<=>(const Feature&) const = default;

  uint32_t space = kModelSpace;
  uint32_t index = 0;
};

// The features of one run of a case.
struct Reached {
  bool Has(Feature feature) const;
  // Those that `other` has too.
  Reached SharedWith(const Reached& other) const;

  std::vector<Feature> features = {};      // Sorted.
  std::map<Feature, Origin> origins = {};  // Of the transitions, and of rare edges.
  std::vector<uint32_t> skipped = {};      // Indexes of the case's operations.
  bool in_pack = false;
};

// A case that reached features which no kept case covers.
struct Candidate {
  Case input;
  std::string engine;
  Reached fresh;           // Just those features.
  PackLayout layout = {};  // If it is a pack, and nothing tells which member reached them.
};

// Every feature that a campaign has seen. Any thread may use it.
//
// A feature is *covered* once a kept case reaches it. Until then it *waits*, with a
// candidate that reached it. One that fails to come back a few times belongs to the past of a
// process, such as a cache being filled, and makes no more candidates. Those from packs
// count apart: a feature may need all the objects of a pack, and so come back in a large case
// alone.
class FeatureSet {
 public:
  struct Goal {
    Feature feature;
    std::shared_ptr<const Candidate> candidate;
  };

  bool Covers(const Reached& reached) const;
  // Returns how many were not covered yet.
  size_t Cover(const Reached& reached);

  // The features for which a case could become a candidate.
  Reached Wanted(const Reached& reached) const;
  // Returns whether any of its features was not waiting yet.
  bool Offer(Candidate candidate);
  // The waiting transition that was seen last, and such an edge, in turn. It is the rarest, and a
  // case for it covers common ones on the way. The caller then covers it, or calls
  // DidNotComeBack().
  std::optional<Goal> TakeGoal();
  // It stops waiting, until another case reaches it.
  void DidNotComeBack(Feature feature, bool in_pack = false);

  size_t CountCovered(uint32_t space) const;
  size_t CountWaiting() const;

 private:
  struct Record {
    bool covered = false;
    std::array<uint8_t, 2> absences = {};  // By Reached::in_pack.
  };

  Record RecordOf(Feature feature) const;
  Record& EditRecord(Feature feature);

  mutable std::mutex mutex_;
  std::vector<std::vector<Record>> records_;  // By space and index.
  std::map<Feature, std::shared_ptr<const Candidate>> waiting_;
  std::array<std::vector<Feature>, 2> arrivals_;  // Edges, and transitions. Some no longer wait.
  size_t goals_taken_ = 0;
};

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_FEATURES_H_
