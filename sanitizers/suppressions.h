#ifndef SANITIZERS_SUPPRESSIONS_H_
#define SANITIZERS_SUPPRESSIONS_H_

// Every binary carries these, and every report lists them. Each names outside code only.

namespace sanitizers {

// GCC's libobjc never frees its class, selector and dispatch tables. GNUstep drops a list of
// methods as it loads, and has no frame pointers by which to tell its call from others.
inline constexpr char kLeakSuppressions[] =
    "leak:class_copyMethodList\n"
    "leak:objc_malloc\n"
    "leak:objc_calloc\n";

inline constexpr char kRaceSuppressions[] = "";

}  // namespace sanitizers

#endif  // SANITIZERS_SUPPRESSIONS_H_
