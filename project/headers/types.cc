#include "project/headers/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "project/api_metadata.h"
#include "project/headers/cursors.h"

namespace bridgefuzz::headers {
namespace {

using api::TypeKind;

constexpr char kUnpassable[] = "?";

bool IsInteger(CXType canonical) {
  return canonical.kind >= CXType_Char_U && canonical.kind <= CXType_Int128;
}

bool IsUnsigned(CXType canonical) {
  return canonical.kind >= CXType_Bool && canonical.kind <= CXType_UInt128;
}

CXType IntegerTypeOf(CXCursor enumeration) {
  return clang_getCanonicalType(clang_getEnumDeclIntegerType(enumeration));
}

std::string IntegerEncoding(CXType canonical) {
  const size_t index = std::string_view("\1\2\4\10").find(clang_Type_getSizeOf(canonical));
  if (index == std::string_view::npos) return kUnpassable;
  return {(IsUnsigned(canonical) ? "CSIQ" : "csiq")[index]};
}

api::Nullability NullabilityOf(CXType type) {
  switch (clang_Type_getNullability(type)) {
    case CXTypeNullability_NonNull:
      return api::Nullability::kNonnull;
    case CXTypeNullability_Nullable:
    case CXTypeNullability_NullableResult:
      return api::Nullability::kNullable;
    default:
      return api::Nullability::kUnspecified;
  }
}

bool IsDispatchObject(std::string_view name, CXType canonical) {
  if (!name.starts_with("dispatch_") || !name.ends_with("_t")) return false;
  return canonical.kind == CXType_ObjCObjectPointer ||
         (canonical.kind == CXType_Pointer &&
          clang_getPointeeType(canonical).kind == CXType_Record);
}

// `enum { PhotoSmall, PhotoLarge }; typedef NSInteger PhotoSize;`, in either order.
bool StandsFor(CXCursor alias, CXCursor enumeration) {
  if (alias.kind != CXCursor_TypedefDecl || enumeration.kind != CXCursor_EnumDecl ||
      !NameOf(enumeration).empty() ||
      !IsInteger(clang_getCanonicalType(clang_getCursorType(alias)))) {
    return false;
  }
  // NS_OPTIONS has this form in C++.
  if (LocationOf(alias) == LocationOf(enumeration) && WordAt(alias) == WordAt(enumeration))
    return true;
  const std::vector<CXCursor> children = ChildrenOf(enumeration);
  const auto first = std::ranges::find(children, CXCursor_EnumConstantDecl, &CXCursor::kind);
  constexpr size_t kSharedLetters = 4;  // More than a library's prefix.
  return first != children.end() &&
         NameOf(*first).find(NameOf(alias).substr(0, kSharedLetters)) <= 1;
}

}  // namespace

std::vector<CXCursor> FieldsOf(CXType record) {
  std::vector<CXCursor> fields;
  clang_Type_visitFields(
      clang_getCanonicalType(record),
      [](CXCursor field, CXClientData list) {
        static_cast<std::vector<CXCursor>*>(list)->push_back(field);
        return CXVisit_Continue;
      },
      &fields);
  return fields;
}

TypeReader::TypeReader(const std::vector<CXCursor>& declarations) {
  for (size_t i = 1; i < declarations.size(); ++i) {
    CXCursor alias = declarations[i - 1];
    CXCursor enumeration = declarations[i];
    if (enumeration.kind == CXCursor_TypedefDecl) std::swap(alias, enumeration);
    if (!StandsFor(alias, enumeration)) continue;
    enums_by_typedef_.emplace(NameOf(alias), enumeration);
    ++i;  // Neither is one of the next pair.
  }
}

api::Type TypeReader::Read(CXType type) {
  api::Type described = {.spelling = Text(clang_getTypeSpelling(type)),
                         .nullability = NullabilityOf(type)};
  type = Desugar(type, described);
  if (!described.encoding.empty()) return described;

  const auto is = [&](TypeKind kind, std::string encoding) {
    described.kind = kind;
    described.encoding = std::move(encoding);
  };
  switch (type.kind) {
    case CXType_Void:
      is(TypeKind::kVoid, "v");
      break;
    case CXType_Bool:
      is(TypeKind::kBool, "B");
      break;
    case CXType_Float:
      is(TypeKind::kFloat, "f");
      break;
    case CXType_Double:
      is(TypeKind::kFloat, "d");
      break;
    case CXType_Enum:
      named_.push_back(clang_getTypeDeclaration(type));
      described.name = NameOf(named_.back());
      is(TypeKind::kEnum, IntegerEncoding(IntegerTypeOf(named_.back())));
      break;
    case CXType_ObjCId:
      is(TypeKind::kObject, "@");
      break;
    case CXType_ObjCClass:
      is(TypeKind::kClass, "#");
      break;
    case CXType_ObjCSel:
      is(TypeKind::kSelector, ":");
      break;
    case CXType_ObjCObjectPointer:
      ReadObject(clang_getPointeeType(type), described);
      break;
    case CXType_BlockPointer:
      ReadBlock(clang_getPointeeType(type), described);
      break;
    case CXType_Pointer:
      ReadPointer(clang_getPointeeType(type), described);
      break;
    case CXType_Record:
      ReadStruct(type, described);
      break;
    case CXType_ConstantArray:
      is(TypeKind::kOther, fmt::format("[{}{}]", clang_getArraySize(type),
                                       Read(clang_getArrayElementType(type)).encoding));
      break;
    default:
      is(TypeKind::kInteger, IsInteger(type) ? IntegerEncoding(type) : kUnpassable);
  }
  if (described.encoding == kUnpassable) described.kind = TypeKind::kOther;
  return described;
}

api::Type TypeReader::ReadParameter(CXType type) {
  api::Type described;
  const CXType element = clang_getArrayElementType(Desugar(type, described));
  described = Read(type);
  if (element.kind != CXType_Invalid) described.encoding = "^" + Read(element).encoding;
  return described;
}

// Stops at a typedef that means more than its type, and then fills in the encoding.
CXType TypeReader::Desugar(CXType type, api::Type& described) {
  while (type.kind == CXType_Typedef) {
    const std::string name = Text(clang_getTypedefName(type));
    const CXType canonical = clang_getCanonicalType(type);
    if (name == "BOOL") {
      described.kind = TypeKind::kBool;
      described.encoding = "B";
    } else if (name == "__builtin_va_list") {
      described.encoding = kUnpassable;
    } else if (IsDispatchObject(name, canonical)) {
      described.kind = TypeKind::kDispatchObject;
      described.name = name;
      described.encoding = "^v";
    } else if (enums_by_typedef_.contains(name)) {
      named_.push_back(enums_by_typedef_.at(name));
      described.kind = TypeKind::kEnum;
      described.name = name;
      described.encoding = IntegerEncoding(canonical);
    }
    if (!described.encoding.empty()) return type;
    described.is_instancetype |= name == "instancetype";
    type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
  }
  if (type.kind == CXType_Elaborated) return Desugar(clang_Type_getNamedType(type), described);
  if (type.kind == CXType_ObjCTypeParam || type.kind == CXType_Auto)
    return clang_getCanonicalType(type);
  if (type.kind != CXType_Attributed && type.kind != CXType_Unexposed) return type;
  // libclang does not expose a type with an attribute from a macro, such as `__autoreleasing`.
  const CXType modified = clang_Type_getModifiedType(type);
  return modified.kind != CXType_Invalid ? Desugar(modified, described)
                                         : clang_getCanonicalType(type);
}

void TypeReader::ReadObject(CXType object, api::Type& described) {
  if (object.kind != CXType_ObjCObject) object = clang_getCanonicalType(object);
  const bool is_class = clang_Type_getObjCObjectBaseType(object).kind == CXType_ObjCClass;
  described.kind = is_class ? TypeKind::kClass : TypeKind::kObject;
  described.encoding = is_class ? "#" : "@";
  const CXCursor declaration = clang_getTypeDeclaration(clang_getCanonicalType(object));
  if (declaration.kind == CXCursor_ObjCInterfaceDecl) described.name = NameOf(declaration);
  for (unsigned i = 0; i < clang_Type_getNumObjCProtocolRefs(object); ++i) {
    named_.push_back(clang_Type_getObjCProtocolDecl(object, i));
    described.protocols.push_back(NameOf(named_.back()));
  }
  for (unsigned i = 0; i < clang_Type_getNumObjCTypeArgs(object); ++i)
    described.parts.push_back(Read(clang_Type_getObjCTypeArg(object, i)));
}

void TypeReader::ReadBlock(CXType function, api::Type& described) {
  described.kind = TypeKind::kBlock;
  described.parts = {Read(clang_getResultType(function))};
  described.encoding = "@?<" + described.parts.front().encoding + "@?";
  for (int i = 0; i < clang_getNumArgTypes(function); ++i) {
    described.parts.push_back(ReadParameter(clang_getArgType(function, i)));
    described.encoding += EncodingInList(described.parts.back());
  }
  described.encoding += ">";
}

void TypeReader::ReadPointer(CXType pointee, api::Type& described) {
  const CXTypeKind kind = clang_getCanonicalType(pointee).kind;
  if (kind == CXType_FunctionProto || kind == CXType_FunctionNoProto) {
    described.encoding = "^?";
    return;
  }
  // Once it has lost its typedef, a selector is a pointer to this.
  if (kind == CXType_ObjCSel && pointee.kind == kind &&
      Text(clang_getTypeSpelling(clang_getCanonicalType(pointee))) == "SEL") {
    described.kind = TypeKind::kSelector;
    described.encoding = ":";
    return;
  }
  described.kind = TypeKind::kPointer;
  // A struct may point to its own kind.
  if (kind == CXType_Record && struct_depth_ > 0) {
    described.encoding = "^v";
    return;
  }
  const api::Type& target = described.parts.emplace_back(Read(pointee));
  const bool is_text =
      target.kind == TypeKind::kInteger && (kind == CXType_Char_S || kind == CXType_Char_U);
  if (is_text) described.kind = TypeKind::kCString;
  described.encoding = is_text ? "*" : "^" + target.encoding;
}

// The bridge lays a struct out by its encoding, so one that is laid out otherwise has none.
void TypeReader::ReadStruct(CXType record, api::Type& described) {
  const CXCursor declaration = clang_getTypeDeclaration(record);
  bool is_plain = declaration.kind != CXCursor_UnionDecl && clang_Type_getSizeOf(record) > 0 &&
                  !HasChild(declaration, CXCursor_CXXBaseSpecifier) &&
                  !HasChild(declaration, CXCursor_Destructor);
  std::string encodings;
  long long end = 0;
  long long widest = 1;
  ++struct_depth_;
  for (const CXCursor field : FieldsOf(record)) {
    const CXType type = clang_getCursorType(field);
    const std::string encoding = Read(type).encoding;
    const long long alignment = std::max(clang_Type_getAlignOf(clang_getCanonicalType(type)), 1LL);
    const long long offset = (end + alignment - 1) / alignment * alignment;
    is_plain = is_plain && encoding != kUnpassable && clang_Cursor_isBitField(field) == 0 &&
               clang_Cursor_getOffsetOfField(field) == offset * 8;
    end = offset + clang_Type_getSizeOf(type);
    widest = std::max(widest, alignment);
    encodings += encoding;
  }
  --struct_depth_;
  described.kind = TypeKind::kStruct;
  described.name = NameOf(declaration);
  described.encoding =
      is_plain && !encodings.empty() && widest == clang_Type_getAlignOf(record)
          ? fmt::format("{{{}={}}}", described.name.empty() ? "?" : described.name, encodings)
          : kUnpassable;
}

api::Enum TypeReader::ReadEnum(CXCursor definition) const {
  api::Enum described = {.name = NameOf(definition)};
  described.is_options =
      HasChild(definition, CXCursor_FlagEnum) || WordAt(definition).ends_with("_OPTIONS");
  for (const auto& [name, enumeration] : enums_by_typedef_) {
    if (clang_equalCursors(enumeration, definition) == 0) continue;
    described.name = name;
    // The form is older than NS_OPTIONS, so only the name tells.
    described.is_options |= name.ends_with("Options") || name.ends_with("Mask");
  }
  const bool is_unsigned = IsUnsigned(IntegerTypeOf(definition));
  for (const CXCursor child : ChildrenOf(definition)) {
    if (child.kind != CXCursor_EnumConstantDecl) continue;
    described.enumerators.push_back(
        {NameOf(child), is_unsigned
                            ? static_cast<int64_t>(clang_getEnumConstantDeclUnsignedValue(child))
                            : static_cast<int64_t>(clang_getEnumConstantDeclValue(child))});
  }
  return described;
}

std::vector<CXCursor> TypeReader::TakeNamed() { return std::exchange(named_, {}); }

}  // namespace bridgefuzz::headers
