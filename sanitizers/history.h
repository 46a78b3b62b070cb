#ifndef SANITIZERS_HISTORY_H_
#define SANITIZERS_HISTORY_H_

// TSan says nothing of a race whose earlier access has left its thread's history. By default that
// holds some 100,000 accesses and calls, which a few traced lines use up. Each unit here adds
// 32,000, and 256 kB to a busy thread. It is a macro so that it can join other literals.
#define BRIDGEFUZZ_TSAN_HISTORY "history_size=64"

#endif  // SANITIZERS_HISTORY_H_
