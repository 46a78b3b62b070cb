#include "project/headers/cursors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace bridgefuzz::headers {

std::string Text(CXString string) {
  const char* characters = clang_getCString(string);
  std::string text = characters != nullptr ? characters : "";
  clang_disposeString(string);
  return text;
}

std::string NameOf(CXCursor cursor) {
  return clang_Cursor_isAnonymous(cursor) != 0 ? "" : Text(clang_getCursorSpelling(cursor));
}

std::vector<CXCursor> ChildrenOf(CXCursor cursor) {
  std::vector<CXCursor> children;
  clang_visitChildren(
      cursor,
      [](CXCursor child, CXCursor, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &children);
  return children;
}

bool HasChild(CXCursor cursor, CXCursorKind kind) {
  return std::ranges::count(ChildrenOf(cursor), kind, &CXCursor::kind) > 0;
}

std::vector<CXCursor> DeclarationsOf(CXTranslationUnit unit) {
  std::vector<CXCursor> declarations;
  clang_visitChildren(
      clang_getTranslationUnitCursor(unit),
      [](CXCursor child, CXCursor, CXClientData list) {
        if (child.kind == CXCursor_LinkageSpec) return CXChildVisit_Recurse;
        static_cast<std::vector<CXCursor>*>(list)->push_back(child);
        return CXChildVisit_Continue;
      },
      &declarations);
  return declarations;
}

CXFile FileOf(CXCursor cursor) {
  CXFile file = nullptr;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, nullptr);
  return file;
}

std::string LocationOf(CXCursor cursor) {
  CXFile file = nullptr;
  unsigned line = 0;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, &line, nullptr, nullptr);
  return fmt::format("{}:{}", Text(clang_File_tryGetRealPathName(file)), line);
}

std::string WordAt(CXCursor cursor) {
  CXFile file = nullptr;
  unsigned offset = 0;
  clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, nullptr, nullptr, &offset);
  if (file == nullptr) return "";
  size_t size = 0;
  const char* text = clang_getFileContents(clang_Cursor_getTranslationUnit(cursor), file, &size);
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return {text + offset, std::find_if_not(text + offset, text + size, is_letter)};
}

bool HasAttribute(CXCursor cursor, std::string_view attribute) {
  if (clang_Cursor_hasAttrs(cursor) == 0) return false;
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
  const std::string printed = Text(clang_getCursorPrettyPrinted(cursor, policy));
  clang_PrintingPolicy_dispose(policy);
  // A class or protocol is printed with its members, which have attributes of their own.
  const size_t members = std::min(printed.find("@interface "), printed.find("@protocol "));
  return printed.find(fmt::format("__attribute__(({}", attribute)) < members;
}

bool StartsWithWord(std::string_view selector, std::string_view word) {
  const size_t start = selector.find_first_not_of('_');
  if (start == std::string_view::npos || !selector.substr(start).starts_with(word)) return false;
  const std::string_view rest = selector.substr(start + word.size());
  return rest.empty() || rest.front() < 'a' || rest.front() > 'z';
}

}  // namespace bridgefuzz::headers
