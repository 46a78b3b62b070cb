#ifndef BRIDGES_BUILTIN_NS_TEXT_H_
#define BRIDGES_BUILTIN_NS_TEXT_H_

#import <Foundation/Foundation.h>

#include <optional>
#include <string>

namespace bridgefuzz {

inline std::string TextOf(NSString* text) { return text == nil ? "" : [text UTF8String]; }

inline NSString* StringOf(const std::optional<std::string>& text) {
  return text ? [NSString stringWithUTF8String:text->c_str()] : nil;
}

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_NS_TEXT_H_
