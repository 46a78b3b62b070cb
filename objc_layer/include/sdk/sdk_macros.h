#ifndef OBJC_LAYER_INCLUDE_SDK_SDK_MACROS_H_
#define OBJC_LAYER_INCLUDE_SDK_SDK_MACROS_H_

// How the headers of this folder choose inside a macro: an argument that expands to `, x` makes x
// the second, in place of the default that follows it.
#define __SDK_SECOND(...) __SDK_SECOND_OF(__VA_ARGS__)
#define __SDK_SECOND_OF(first, second, ...) second

#endif  // OBJC_LAYER_INCLUDE_SDK_SDK_MACROS_H_
