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

// V8 hands a buffer's shared_ptr to its sweeper thread out of TSan's sight, and that thread then
// runs the instrumented copy of shared_ptr's own code, before any annotation could.
inline constexpr char kRaceSuppressions[] = "race:v8::internal::ArrayBufferSweeper\n";

}  // namespace sanitizers

#endif  // SANITIZERS_SUPPRESSIONS_H_
