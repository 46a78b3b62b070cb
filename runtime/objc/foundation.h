#ifndef RUNTIME_OBJC_FOUNDATION_H_
#define RUNTIME_OBJC_FOUNDATION_H_

// The little of Foundation that the bridge itself needs, reached without its headers.

#include <string>
#include <string_view>

#include "runtime/objc/retained.h"

namespace bridge::objc {

// NSRange.
struct Range {
  size_t location;
  size_t length;
};

// Autoreleased. Nil if Foundation refuses the text, as GNUstep does half a surrogate pair.
id MakeString(std::u16string_view text);
id MakeString(const char* utf8);

void ReadString(id string, std::u16string& text);
std::string ToUtf8(id string);  // Empty for nil.

id NullObject();

// Whether an NSNumber was made from a boolean.
bool IsBoolean(id number);

// Raises an NSException, so no V8 frame may lie between here and the nearest Catch().
void Raise(const char* name, const std::string& reason);

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_FOUNDATION_H_
