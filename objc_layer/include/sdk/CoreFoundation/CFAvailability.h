#ifndef OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_CFAVAILABILITY_H_
#define OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_CFAVAILABILITY_H_

// The annotations of CoreFoundation, on which Foundation's are built.

#include <Availability.h>
#include <sdk_macros.h>
#include <sys/cdefs.h>

#define __SDK_NAMED_ENUM(kind, Type, Name) \
  enum kind Name : Type Name;              \
  enum Name : Type
#define __SDK_UNNAMED_ENUM(kind, Type) enum kind : Type
#define __SDK_ENUM(kind, Type, ...)                                   \
  __SDK_SECOND(__VA_OPT__(, __SDK_NAMED_ENUM), __SDK_UNNAMED_ENUM, )( \
      kind, Type __VA_OPT__(, __VA_ARGS__))

#define CF_ENUM(...) __SDK_ENUM(__attribute__((enum_extensibility(open))), __VA_ARGS__)
#define CF_CLOSED_ENUM(Type, Name) \
  __SDK_NAMED_ENUM(__attribute__((enum_extensibility(closed))), Type, Name)
#define __SDK_FLAGS __attribute__((flag_enum, enum_extensibility(open)))
#ifdef __cplusplus
// C++ would not take the result of `|` for a value of the enum.
#define CF_OPTIONS(Type, Name) \
  Type Name;                   \
  enum __SDK_FLAGS : Name
#else
#define CF_OPTIONS(Type, Name) __SDK_NAMED_ENUM(__SDK_FLAGS, Type, Name)
#endif

#define CF_EXPORT OBJC_EXTERN
#define CF_INLINE static __inline__ __attribute__((always_inline))
#define CF_EXTERN_C_BEGIN __BEGIN_DECLS
#define CF_EXTERN_C_END __END_DECLS
#define CF_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define CF_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")
#define CF_IMPLICIT_BRIDGING_ENABLED _Pragma("clang arc_cf_code_audited begin")
#define CF_IMPLICIT_BRIDGING_DISABLED _Pragma("clang arc_cf_code_audited end")
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CF_CONSUMED __attribute__((cf_consumed))
#define CF_RELEASES_ARGUMENT CF_CONSUMED
#define CF_NOESCAPE __attribute__((noescape))
#define CF_SWIFT_NAME(name) __attribute__((swift_name(#name)))
#define CF_SWIFT_UNAVAILABLE(text) __SWIFT_UNAVAILABLE_MSG(text)
#define CF_REFINED_FOR_SWIFT __attribute__((swift_private))

#endif  // OBJC_LAYER_INCLUDE_SDK_COREFOUNDATION_CFAVAILABILITY_H_
