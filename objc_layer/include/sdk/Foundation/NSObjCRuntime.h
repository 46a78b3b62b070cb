#ifndef OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSOBJCRUNTIME_H_
#define OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSOBJCRUNTIME_H_

// Foundation's annotations, as the attributes that they are on macOS. Every header of Foundation
// includes this one.

#include <CoreFoundation/CFAvailability.h>

// GNUstep's extensions would clash with a library's own names.
#undef NO_GNUSTEP
#define NO_GNUSTEP 1

#include_next <Foundation/NSObjCRuntime.h>

// So would its short macros.
#undef _
#undef __
#undef ASSIGN
#undef ASSIGNCOPY
#undef AUTORELEASE
#undef DEALLOC
#undef DESTROY
#undef RELEASE
#undef RETAIN
#undef STRINGIFY
#undef XSTRINGIFY

// GNUstep requires the type of a dictionary's keys to adopt NSCopying, and Apple does not.
#undef GS_GENERIC_CLASS
#define GS_GENERIC_CLASS(Name, first, ...) \
  Name<__SDK_OPEN(__SDK_SECOND(__SDK_##Name##_##first, (first __VA_OPT__(, __VA_ARGS__)), ))>
#define __SDK_OPEN(list) __SDK_LIST list
#define __SDK_LIST(...) __VA_ARGS__
#define __SDK_NSDictionary___covariant , (__covariant KeyT, __covariant ValT),
#define __SDK_NSDictionary_KeyT , (KeyT, ValT),
#define __SDK_NSMutableDictionary_KeyT , (KeyT, ValT),

#undef FOUNDATION_EXPORT
#define FOUNDATION_EXPORT OBJC_EXTERN
#define FOUNDATION_EXTERN OBJC_EXTERN
#define FOUNDATION_IMPORT OBJC_EXTERN
#define FOUNDATION_STATIC_INLINE static __inline__
#define NS_INLINE CF_INLINE

#undef NS_ENUM
#undef NS_OPTIONS
#define NS_ENUM(...) CF_ENUM(__VA_ARGS__)
#define NS_OPTIONS(Type, Name) CF_OPTIONS(Type, Name)
#define NS_CLOSED_ENUM(Type, Name) CF_CLOSED_ENUM(Type, Name)
#define NS_ERROR_ENUM(domain, ...) \
  __SDK_ENUM(__attribute__((ns_error_domain(domain))), NSInteger, __VA_ARGS__)
#define NS_TYPED_ENUM __attribute__((swift_wrapper(enum)))
#define NS_TYPED_EXTENSIBLE_ENUM __attribute__((swift_wrapper(struct)))
#define NS_STRING_ENUM NS_TYPED_ENUM
#define NS_EXTENSIBLE_STRING_ENUM NS_TYPED_EXTENSIBLE_ENUM

#undef NS_UNAVAILABLE
#define NS_UNAVAILABLE UNAVAILABLE_ATTRIBUTE
#define NS_NOESCAPE CF_NOESCAPE
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_REQUIRES_PROPERTY_DEFINITIONS __attribute__((objc_requires_property_definitions))
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION \
  __attribute__((objc_protocol_requires_explicit_implementation))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_RELEASES_ARGUMENT NS_CONSUMED
#define NS_REPLACES_RECEIVER NS_CONSUMES_SELF NS_RETURNS_RETAINED
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_AUTOMATED_REFCOUNT_WEAK_UNAVAILABLE __attribute__((objc_arc_weak_reference_unavailable))
#define NS_NO_TAIL_CALL __attribute__((not_tail_called))
#define NS_WARN_UNUSED_RESULT __attribute__((warn_unused_result))
#define NS_NONATOMIC_IOSONLY atomic
#define NS_NONATOMIC_IPHONEONLY atomic
#define NS_BLOCKS_AVAILABLE 1

// Whatever else a header has audited, it has audited nullability.
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END

#define NS_SWIFT_NAME(name) CF_SWIFT_NAME(name)
#define NS_SWIFT_UNAVAILABLE(text) CF_SWIFT_UNAVAILABLE(text)
#define NS_REFINED_FOR_SWIFT CF_REFINED_FOR_SWIFT
#define NS_SWIFT_NOTHROW __attribute__((swift_error(none)))
#define NS_SWIFT_BRIDGED_TYPEDEF __attribute__((swift_bridged_typedef))
#define NS_SWIFT_UI_ACTOR __attribute__((swift_attr("@UIActor")))
#define NS_SWIFT_MAIN_ACTOR __attribute__((swift_attr("@MainActor")))
#define NS_SWIFT_SENDABLE __attribute__((swift_attr("@Sendable")))
#define NS_SWIFT_NONSENDABLE __attribute__((swift_attr("@_nonSendable")))
#define NS_SWIFT_NONISOLATED __attribute__((swift_attr("nonisolated")))
#define NS_SWIFT_SENDING __attribute__((swift_attr("sending")))
#define NS_SWIFT_UNAVAILABLE_FROM_ASYNC(text) \
  __attribute__((swift_attr("@_unavailableFromAsync(message: \"" text "\")")))
#define NS_SWIFT_DISABLE_ASYNC __attribute__((swift_async(none)))
#define NS_SWIFT_ASYNC(index) __attribute__((swift_async(not_swift_private, index)))
#define NS_REFINED_FOR_SWIFT_ASYNC(index) __attribute__((swift_async(swift_private, index)))
#define NS_SWIFT_ASYNC_NAME(name) __attribute__((swift_async_name(#name)))
#define NS_SWIFT_ASYNC_NOTHROW __attribute__((swift_async_error(none)))
#define NS_SWIFT_ASYNC_THROWS_ON_TRUE(index) \
  __attribute__((swift_async_error(nonzero_argument, index)))
#define NS_SWIFT_ASYNC_THROWS_ON_FALSE(index) \
  __attribute__((swift_async_error(zero_argument, index)))

#undef NS_DEPRECATED
#undef NS_DEPRECATED_MAC
#define NS_DEPRECATED(...) DEPRECATED_ATTRIBUTE
#define NS_DEPRECATED_MAC(...) DEPRECATED_ATTRIBUTE

// GNUstep has the others for macOS, and they are empty too.
#define NS_AVAILABLE_IOS(...)
#define NS_DEPRECATED_IOS(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_CLASS_DEPRECATED_IOS(...)
#define NS_ENUM_AVAILABLE_IOS(...)
#define NS_ENUM_DEPRECATED_IOS(...)
#define NS_EXTENSION_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#define NS_EXTENSION_UNAVAILABLE_MAC(...)

#endif  // OBJC_LAYER_INCLUDE_SDK_FOUNDATION_NSOBJCRUNTIME_H_
