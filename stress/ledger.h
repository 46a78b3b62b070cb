#ifndef STRESS_LEDGER_H_
#define STRESS_LEDGER_H_

// Counts what happens to the fixtures of a scenario, and keeps the last few events. Threads run
// freely here, so it takes no lock and orders nothing.

#include <cstdint>

#include "fuzzers/case/outcome.h"

namespace bridgefuzz::stress {

void Record(LedgerEntry::Kind kind, int serial, bool on_main);

// Exact once every thread is quiet.
int64_t CountOf(LedgerEntry::Kind kind);

// To standard error. It allocates nothing, so a dying sanitizer may call it.
void PrintLedgerTail();

}  // namespace bridgefuzz::stress

#endif  // STRESS_LEDGER_H_
