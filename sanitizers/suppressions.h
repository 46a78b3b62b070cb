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

// TSan sees a library that is not instrumented call memcpy or free, but not the atomics that order
// those calls. On macOS it passes over such calls by itself. On Linux its option for that would
// blind it to our own calls too, so these rules name the libraries, by how their files' names
// begin.
inline constexpr char kLibrarySuppressions[] =
#ifndef __APPLE__
    "called_from_lib:libnode\n"
    "called_from_lib:libv8\n"
    "called_from_lib:libabsl_raw_hash_set\n"  // V8's tables.
    "called_from_lib:libicu\n"                // V8's and GNUstep's text.
    "called_from_lib:libdispatch\n"
    "called_from_lib:libBlocksRuntime\n"
    "called_from_lib:libgnustep-base\n"
    "called_from_lib:libxml2\n"  // GNUstep's parser, whose last unlock looks like GNUstep's own
                                 // call.
    "called_from_lib:libobjc\n"  // And objc_layer/, which stands for Apple's libobjc.
#endif
    "";

}  // namespace sanitizers

#endif  // SANITIZERS_SUPPRESSIONS_H_
