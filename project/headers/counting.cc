#include "project/headers/counting.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "project/headers/cursors.h"
#include "project/headers/unit.h"

namespace bridgefuzz::headers {
namespace {

// Selectors and functions of which ARC allows none.
constexpr auto kManual = std::to_array<std::string_view>(
    {"retain", "release", "autorelease", "retainCount", "dealloc", "drain", "objc_retain",
     "objc_release", "objc_autorelease", "NSDeallocateObject", "object_dispose"});

// How the selectors of Foundation's factories begin. Other class methods may give a shared object,
// which needs no retain.
constexpr auto kFactories = std::to_array<std::string_view>(
    {"array", "data", "date", "dictionary", "error", "hashTable", "indexSet", "mapTable",
     "orderedSet", "set", "stringWith", "URL", "UUID", "valueWith", "weakObjects", "strongTo",
     "weakTo"});

bool IsObject(CXCursor cursor) {
  const CXTypeKind kind = clang_getCanonicalType(clang_getCursorType(cursor)).kind;
  return kind == CXType_ObjCObjectPointer || kind == CXType_BlockPointer;
}

// Without casts and parentheses.
CXCursor Bare(CXCursor expression) {
  const std::vector<CXCursor> children = ChildrenOf(expression);
  if (children.empty()) return expression;
  // An implicit cast has no kind of its own, and no text but its operand's.
  const bool is_implicit = expression.kind == CXCursor_UnexposedExpr &&
                           clang_equalRanges(clang_getCursorExtent(expression),
                                             clang_getCursorExtent(children.back())) != 0;
  const bool wraps = is_implicit || expression.kind == CXCursor_ParenExpr ||
                     expression.kind == CXCursor_CStyleCastExpr;
  return wraps ? Bare(children.back()) : expression;
}

bool IsAutoreleased(CXCursor value) {
  // libclang has no kinds for @[] and @{}.
  if (value.kind == CXCursor_UnexposedExpr) {
    const std::string type = Text(clang_getTypeSpelling(clang_getCursorType(value)));
    return (type == "NSArray *" || type == "NSDictionary *") && !ChildrenOf(value).empty();
  }
  if (value.kind != CXCursor_ObjCMessageExpr) return false;
  const CXCursor method = clang_getCursorReferenced(value);
  const std::string selector = NameOf(method);
  return method.kind == CXCursor_ObjCClassMethodDecl &&
         NameOf(clang_getCursorSemanticParent(method)) != "NSObject" &&
         clang_Location_isInSystemHeader(clang_getCursorLocation(method)) != 0 &&
         (selector == "string" ? NameOf(ChildrenOf(value).front()) == "NSMutableString"
                               : std::ranges::any_of(kFactories, [&](std::string_view word) {
                                   return StartsWithWord(selector, word);
                                 }));
}

class SignFinder {
 public:
  void Visit(CXCursor cursor) {
    const std::string name = Text(clang_getCursorSpelling(cursor));
    const bool is_manual = std::ranges::count(kManual, name) > 0;
    switch (cursor.kind) {
      case CXCursor_ObjCMessageExpr:
      case CXCursor_ObjCSelectorExpr:
      case CXCursor_MemberRefExpr:
      case CXCursor_CallExpr:
        counts_by_hand_ |= is_manual;
        break;
      case CXCursor_ObjCPropertyDecl:
        NoteProperty(cursor);
        break;
      case CXCursor_BinaryOperator:
        if (clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign) NoteStore(cursor);
        break;
      case CXCursor_CStyleCastExpr:
        NoteCast(cursor);
        break;
      default:
        break;
    }
    for (const CXCursor child : ChildrenOf(cursor)) Visit(child);

    const bool is_method = cursor.kind == CXCursor_ObjCInstanceMethodDecl ||
                           cursor.kind == CXCursor_ObjCClassMethodDecl;
    if (is_method && is_manual && clang_isCursorDefinition(cursor) != 0) {
      counts_by_hand_ |= name != "dealloc";
      Note({true, LocationOf(cursor), "-dealloc does not call [super dealloc]"});
    }
    if (is_method || cursor.kind == CXCursor_FunctionDecl) {
      for (const auto& [variable, sign] : stores_) Note(sign);
      stores_.clear();
    }
  }

  SignOfArc Result() const { return counts_by_hand_ ? SignOfArc() : strongest_; }

 private:
  void Note(const SignOfArc& sign) {
    if (strongest_.location.empty() || (sign.is_proof && !strongest_.is_proof)) strongest_ = sign;
  }

  void NoteProperty(CXCursor property) {
    const unsigned attributes = clang_Cursor_getObjCPropertyAttributes(property, 0);
    const bool owns = (attributes & (CXObjCPropertyAttr_strong | CXObjCPropertyAttr_retain |
                                     CXObjCPropertyAttr_copy)) != 0;
    // Only a setter is sure to release what the variable holds.
    if (owns && (attributes & CXObjCPropertyAttr_readonly) != 0) return;
    (owns ? owning_ : unowning_).insert("_" + NameOf(property));
  }

  void NoteCast(CXCursor cast) {
    CXTranslationUnit unit = clang_Cursor_getTranslationUnit(cast);
    CXToken* tokens = nullptr;
    unsigned count = 0;
    clang_tokenize(unit, clang_getCursorExtent(cast), &tokens, &count);
    const std::string word = count > 1 ? Text(clang_getTokenSpelling(unit, tokens[1])) : "";
    clang_disposeTokens(unit, tokens, count);
    if (word == "__bridge_retained" || word == "__bridge_transfer")
      Note({true, LocationOf(cast), word + " does nothing without ARC"});
  }

  void NoteStore(CXCursor assignment) {
    const std::vector<CXCursor> sides = ChildrenOf(assignment);
    const CXCursor variable = clang_getCursorReferenced(Bare(sides.front()));
    const bool is_ivar = variable.kind == CXCursor_ObjCIvarDecl;
    const bool is_global =
        variable.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(variable) == 1;
    if (!(is_ivar || is_global) || !IsObject(variable)) return;

    const std::string name = NameOf(variable);
    const CXCursor value = Bare(sides.back());
    const bool is_parameter = value.kind == CXCursor_DeclRefExpr &&
                              clang_getCursorReferenced(value).kind == CXCursor_ParmDecl;
    const bool is_block =
        clang_getCanonicalType(clang_getCursorType(variable)).kind == CXType_BlockPointer;
    const auto note = [&](bool is_proof, const char* reason) {
      stores_[name] = {is_proof, LocationOf(assignment), name + reason};
    };
    if (IsAutoreleased(value)) {
      note(true, " keeps an autoreleased object without retaining it");
    } else if (is_ivar && is_parameter && owning_.contains(name) && !unowning_.contains(name)) {
      note(true, " must own its value, but keeps an argument without retaining it");
    } else if (is_ivar && (is_parameter || value.kind == CXCursor_BlockExpr) && is_block &&
               !unowning_.contains(name)) {
      note(true, " keeps a block without copying it");
    } else if (value.kind == CXCursor_IntegerLiteral || value.kind == CXCursor_GNUNullExpr ||
               value.kind == CXCursor_CXXNullPtrLiteralExpr) {
      stores_.erase(name);  // It was borrowed for this call alone.
    } else if (is_ivar && value.kind != CXCursor_ObjCStringLiteral && !unowning_.contains(name) &&
               !stores_.contains(name)) {
      note(false, " holds an object, and nothing in the file retains or releases one");
    }
  }

  bool counts_by_hand_ = false;
  SignOfArc strongest_;
  // The variables that properties would have.
  std::set<std::string> owning_;
  std::set<std::string> unowning_;
  std::map<std::string, SignOfArc> stores_;  // Of the current method, by variable.
};

}  // namespace

SignOfArc FindSignOfArc(const std::vector<std::string>& command, const std::string& source) {
  const Unit unit = Unit::OfSource(command, source);
  // The tree of what does not compile has gaps, and a release may be in one.
  if (!unit.Errors().empty()) return {};
  SignFinder finder;
  for (const CXCursor declaration : DeclarationsOf(unit.get())) {
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(declaration)) == 0)
      finder.Visit(declaration);
  }
  return finder.Result();
}

}  // namespace bridgefuzz::headers
