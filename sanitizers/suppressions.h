#ifndef SANITIZERS_SUPPRESSIONS_H_
#define SANITIZERS_SUPPRESSIONS_H_

// Every binary carries these, and every report lists them. Each names outside code only.

namespace sanitizers {

// GCC's libobjc never frees its class, selector and dispatch tables.
inline constexpr char kLeakSuppressions[] =
    "leak:objc_malloc\n"
    "leak:objc_calloc\n";

inline constexpr char kRaceSuppressions[] = "";

}  // namespace sanitizers

#endif  // SANITIZERS_SUPPRESSIONS_H_
