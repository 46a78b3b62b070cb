#ifndef SUPERVISOR_SEARCH_PRUNE_H_
#define SUPERVISOR_SEARCH_PRUNE_H_

#include "supervisor/search/corpus.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Runs the entries under ASan, shortest first, and removes each one that reaches no feature twice
// which those before it lack. One that fails is set aside. It may stop at any moment, as --time
// makes it: what it has not judged stays.
void PruneCorpus(Session& session, const Corpus& corpus);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_PRUNE_H_
