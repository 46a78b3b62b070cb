#ifndef SUPERVISOR_SEARCH_CORPUS_STATS_H_
#define SUPERVISOR_SEARCH_CORPUS_STATS_H_

#include "supervisor/search/corpus.h"

namespace bridgefuzz {

// Counts the entries, by mode, and what they use.
void PrintCorpusStats(const Corpus& corpus);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SEARCH_CORPUS_STATS_H_
