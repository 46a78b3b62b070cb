#ifndef SUPERVISOR_SEARCH_PACK_MEMBERS_H_
#define SUPERVISOR_SEARCH_PACK_MEMBERS_H_

// Which member of a pack reached a feature.

#include <functional>
#include <optional>
#include <vector>

#include "supervisor/search/features.h"

namespace bridgefuzz {

// A candidate for each member that the origins point to. The pack itself stays one for the features
// of its barriers and its closing.
std::vector<Candidate> SplitByMember(Candidate pack);

// Nothing says for which member a shared collection took an edge. The best guess, and one that
// costs no run, is the member whose object was in the rarest state then. `reached` is all that the
// pack reached.
std::vector<Candidate> GuessMembers(Candidate pack, const Reached& reached,
                                    const std::function<uint32_t(Feature)>& runs_of);

// The member that has a feature, found by halving. There is none if it takes several to reach it:
// the `scale` target then finds a shorter case for that.
std::optional<Case> NarrowPack(const Candidate& pack,
                               const std::function<bool(const Case&)>& has_it);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PACK_MEMBERS_H_
