#include "runtime/objc/foundation.h"

namespace bridge::objc {

id MakeString(std::u16string_view text) {
  // -initWithCharacters:length: would take a leading U+FEFF for a byte-order mark, and drop it.
  constexpr size_t kUtf16LittleEndian = 0x94000100;
  return Retained::Adopt(Send<"initWithBytes:length:encoding:">(
                             SendToClass<"NSString", "alloc">(), text.data(),
                             text.size() * sizeof(char16_t), kUtf16LittleEndian))
      .Autorelease();
}

id MakeString(const char* utf8) { return SendToClass<"NSString", "stringWithUTF8String:">(utf8); }

void ReadString(id string, std::u16string& text) {
  text.resize(Send<"length", size_t>(string));
  Send<"getCharacters:range:", void>(string, text.data(), Range{0, text.size()});
}

std::string ToUtf8(id string) {
  const char* text = string == nil ? nullptr : Send<"UTF8String", const char*>(string);
  return text == nullptr ? "" : text;
}

id NullObject() { return SendToClass<"NSNull", "null">(); }

bool IsBoolean(id number) {
  static const Class boolean_class =
      object_getClass(SendToClass<"NSNumber", "numberWithBool:">(YES));
  return object_getClass(number) == boolean_class;
}

void Raise(const char* name, const std::string& reason) {
  Send<"raise", void>(SendToClass<"NSException", "exceptionWithName:reason:userInfo:">(
      MakeString(name), MakeString(reason.c_str()), id{nil}));
}

}  // namespace bridge::objc
