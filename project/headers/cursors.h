#ifndef PROJECT_HEADERS_CURSORS_H_
#define PROJECT_HEADERS_CURSORS_H_

// Questions about a cursor, which is libclang's handle on a node of the syntax tree.

#include <clang-c/Index.h>

#include <string>
#include <string_view>
#include <vector>

namespace bridgefuzz::headers {

// Disposes of its argument.
std::string Text(CXString string);

// Empty for what is anonymous.
std::string NameOf(CXCursor cursor);

std::vector<CXCursor> ChildrenOf(CXCursor cursor);
bool HasChild(CXCursor cursor, CXCursorKind kind);

// What is at file scope, within `extern "C"` or not.
std::vector<CXCursor> DeclarationsOf(CXTranslationUnit unit);

// Of the macro's use, for what a macro declares.
CXFile FileOf(CXCursor cursor);
std::string LocationOf(CXCursor cursor);  // FILE:LINE
std::string WordAt(CXCursor cursor);

// For the attributes that libclang has no cursor for. `attribute` is the start of what is within
// `__attribute__((`, as the compiler would print it.
bool HasAttribute(CXCursor cursor, std::string_view attribute);

// Clang's rule for the families of methods: the first word, leading underscores aside.
bool StartsWithWord(std::string_view selector, std::string_view word);

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_CURSORS_H_
