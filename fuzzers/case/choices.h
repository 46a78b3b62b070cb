#ifndef FUZZERS_CASE_CHOICES_H_
#define FUZZERS_CASE_CHOICES_H_

// The values of the choices in operations.def that C++ code tells apart, in the order of their
// words.

#include <cstdint>

namespace bridgefuzz {

enum class ObjectClass : uint8_t { kPlain, kExtended, kSubclass, kTypeScript };
enum class GcKind : uint8_t { kFull, kMinor, kPressure };
enum class ObtainWay : uint8_t {
  kConstructor,
  kAllocInit,
  kClassNew,
  kOverriddenInit,
  kSwappingInit,
  kFailingInit,
  kResult,
  kRetainedResult,
};
enum class WrapWay : uint8_t {
  kRetained,
  kSharedInit,
  kCopy,
  kPointer,
  kArgument,
  kOutParameter,
  kRetainedArgument,
  kRetainedOutParameter,
};
enum class ValueKind : uint8_t { kFunction, kArray, kObject, kMap, kBytes };
enum class SetWay : uint8_t { kHidden, kProxy };
enum class CallWay : uint8_t { kAccessor, kToString, kProxy };
enum class AliasKind : uint8_t { kProxy, kSuper };
enum class TimerKind : uint8_t { kTimeout, kMainQueue };
enum class Policy : uint8_t { kReport, kThrow };
enum class Switch : uint8_t { kOn, kOff };

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CHOICES_H_
