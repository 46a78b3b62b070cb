#ifndef OBJC_LAYER_INCLUDE_SDK_OS_AVAILABILITY_H_
#define OBJC_LAYER_INCLUDE_SDK_OS_AVAILABILITY_H_

// API_AVAILABLE(macos(10.12), ios(10.0)) and its kin: one attribute for each platform.

#define API_AVAILABLE(...) __SDK_EACH(__SDK_AVAILABLE, , __VA_ARGS__)
#define API_UNAVAILABLE(...) __SDK_EACH(__SDK_UNAVAILABLE, , __VA_ARGS__)
// On Linux, clang passes over what is said of Apple's platforms.
#define API_DEPRECATED(text, ...) \
  __attribute__((deprecated(text))) __SDK_EACH(__SDK_DEPRECATED, message = text, __VA_ARGS__)
#define API_DEPRECATED_WITH_REPLACEMENT(text, ...)                                       \
  __attribute__((deprecated("", text))) __SDK_EACH(__SDK_DEPRECATED, replacement = text, \
                                                   __VA_ARGS__)
#define API_TO_BE_DEPRECATED 100000

// A region's attributes would say nothing on Linux that a reader of headers asks.
#define API_AVAILABLE_BEGIN(...)
#define API_AVAILABLE_END
#define API_UNAVAILABLE_BEGIN(...)
#define API_UNAVAILABLE_END
#define API_DEPRECATED_BEGIN(...)
#define API_DEPRECATED_END

#define __SDK_AVAILABLE(note, platform) __SDK_APPLY(__SDK_FROM, __SDK_ON_##platform)
#define __SDK_DEPRECATED(note, platform) __SDK_APPLY(__SDK_UNTIL, note, __SDK_ON_##platform)
#define __SDK_UNAVAILABLE(note, platform) __attribute__((availability(platform, unavailable)))
#define __SDK_FROM(name, first) __attribute__((availability(name, introduced = first)))
#define __SDK_UNTIL(note, name, first, last) \
  __attribute__((availability(name, introduced = first, deprecated = last, note)))
#define __SDK_APPLY(macro, ...) macro(__VA_ARGS__)

#define __SDK_ON_macos(...) macos, __VA_ARGS__
#define __SDK_ON_macosx(...) macosx, __VA_ARGS__
#define __SDK_ON_ios(...) ios, __VA_ARGS__
#define __SDK_ON_tvos(...) tvos, __VA_ARGS__
#define __SDK_ON_watchos(...) watchos, __VA_ARGS__
#define __SDK_ON_visionos(...) visionos, __VA_ARGS__
#define __SDK_ON_xros(...) xros, __VA_ARGS__
#define __SDK_ON_driverkit(...) driverkit, __VA_ARGS__
#define __SDK_ON_macCatalyst(...) macCatalyst, __VA_ARGS__
#define __SDK_ON_maccatalyst(...) maccatalyst, __VA_ARGS__
#define __SDK_ON_uikitformac(...) maccatalyst, __VA_ARGS__

#define __SDK_EACH(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_2(macro, note, __VA_ARGS__))
#define __SDK_EACH_2(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_3(macro, note, __VA_ARGS__))
#define __SDK_EACH_3(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_4(macro, note, __VA_ARGS__))
#define __SDK_EACH_4(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_5(macro, note, __VA_ARGS__))
#define __SDK_EACH_5(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_6(macro, note, __VA_ARGS__))
#define __SDK_EACH_6(macro, note, first, ...) \
  macro(note, first) __VA_OPT__(__SDK_EACH_7(macro, note, __VA_ARGS__))
#define __SDK_EACH_7(macro, note, last) macro(note, last)

#endif  // OBJC_LAYER_INCLUDE_SDK_OS_AVAILABILITY_H_
