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
// Of `construct` and `substitute`.
enum class ConstructionWay : uint8_t {
  kConstructor,
  kNamedArguments,
  kAllocInit,
  kClassNew,
  kResult,
  kRetainedResult,
};
enum class InitBehavior : uint8_t { kUsual, kSwapping, kFailing, kSubstituting };
// Whose `init` does it: the native one, that one from an override, or the override itself.
enum class Author : uint8_t { kNative, kSuper, kScript };
enum class Ancestors : uint8_t { kNone, kExtended, kSubclass, kTypeScript, kMixed };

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
enum class TimerKind : uint8_t { kTimeout, kMainQueue, kRunLoop, kOperation };
enum class Policy : uint8_t { kReport, kThrow };
enum class Switch : uint8_t { kOn, kOff };
enum class ObserveWay : uint8_t { kNotification, kKeyValue, kDelegate, kBlock };
enum class DeferWay : uint8_t { kTimer, kDelayed, kMainThread, kOperation };

// Of `offer`.
enum class OfferKind : uint8_t {
  kInteger,
  kNegative,
  kFraction,
  kWide,
  kHuge,
  kNegativeHuge,
  kNan,
  kInfinity,
  kBoolean,
  kBigint,
  kHugeBigint,
  kUndefined,
  kNull,
  kString,
  kSymbol,
  kDate,
  kInvalidDate,
  kBoxedString,
  kBoxedNumber,
  kBoxedBoolean,
  kArray,
  kTypedArray,
  kBuffer,
  kDataView,
  kObject,
  kMap,
  kFunction,
  kClass,
  kProtocol,
  kWrapper,
  kProxy,
  kHandle,
  kPlaceholder,
  kStruct,
  kOtherStruct,
  kFields,
  kBadFields,
  kThrowingFields,
  kPointer,
  kReference,
  kLooseReference,
  kQueue,
  kType
};
enum class OfferType : uint8_t {
  kInt32,
  kBool,
  kInt8,
  kUint8,
  kInt16,
  kUint16,
  kUint32,
  kInt64,
  kUint64,
  kFloat,
  kDouble,
  kObject,
  kArray,
  kClass,
  kSelector,
  kBlock,
  kCString,
  kPointer,
  kIntPointer,
  kStruct
};
enum class OfferWay : uint8_t {
  kFunction,
  kMethod,
  kSetter,
  kInitializer,
  kEcho,
  kResult,
  kReference,
  kElement,
  kPlaceholder,
  kReadOnly
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CHOICES_H_
