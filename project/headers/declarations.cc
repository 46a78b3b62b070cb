#include "project/headers/declarations.h"

#include <algorithm>
#include <string>
#include <vector>

#include "project/headers/cursors.h"
#include "project/headers/types.h"

namespace bridgefuzz::headers {
namespace {

using api::ResultOwnership;
using api::TypeKind;

template <typename Row>
bool Has(const std::vector<Row>& rows, const std::string& name) {
  return std::ranges::count(rows, name, &Row::name) > 0;
}

bool IsUnavailable(CXCursor cursor) {
  return clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable;
}

bool IsExported(CXCursor cursor) {
  return clang_getCursorLinkage(cursor) == CXLinkage_External && !IsUnavailable(cursor);
}

// A null cursor if there is no such child, or only a forward declaration.
CXCursor DefinitionOfChild(CXCursor cursor, CXCursorKind reference) {
  for (const CXCursor child : ChildrenOf(cursor)) {
    if (child.kind == reference) return clang_getCursorDefinition(child);
  }
  return clang_getNullCursor();
}

bool IsOfFamily(CXCursor method, const std::string& family) {
  return HasAttribute(method, "objc_method_family(\"" + family + "\")");
}

ResultOwnership OwnershipOf(CXCursor routine) {
  if (HasChild(routine, CXCursor_NSReturnsRetained)) return ResultOwnership::kRetained;
  if (HasChild(routine, CXCursor_NSReturnsNotRetained) ||
      HasChild(routine, CXCursor_NSReturnsAutoreleased) || IsOfFamily(routine, "none")) {
    return ResultOwnership::kNotRetained;
  }
  return HasAttribute(routine, "objc_method_family") ? ResultOwnership::kRetained
                                                     : ResultOwnership::kByConvention;
}

class DeclarationReader {
 public:
  DeclarationReader(const std::vector<CXCursor>& declarations, bool uses_arc, api::Api& api)
      : types_(declarations), uses_arc_(uses_arc), api_(api) {}

  void Read(CXCursor cursor) {
    switch (cursor.kind) {
      case CXCursor_ObjCInterfaceDecl:
        AddMembers(cursor, AsOwn(ClassOf(cursor)));
        break;
      case CXCursor_ObjCCategoryDecl:
        AddMembers(cursor, ClassOf(DefinitionOfChild(cursor, CXCursor_ObjCClassRef)));
        break;
      case CXCursor_ObjCProtocolDecl:
        AddMembers(cursor, AsOwn(InterfaceOf(cursor, api_.protocols)));
        break;
      case CXCursor_EnumDecl:
        if (clang_isCursorDefinition(cursor) != 0) AddEnum(cursor);
        break;
      case CXCursor_StructDecl:
      case CXCursor_TypedefDecl:
        AddStruct(cursor);
        break;
      case CXCursor_FunctionDecl:
        AddFunction(cursor);
        break;
      case CXCursor_VarDecl:
        AddConstant(cursor);
        break;
      default:
        break;
    }
  }

  // The enums and protocols that the declarations have named, and those that these name.
  void ReadNamed() {
    for (;;) {
      std::vector<CXCursor> named = types_.TakeNamed();
      named.insert(named.end(), adopted_.begin(), adopted_.end());
      adopted_.clear();
      if (named.empty()) return;
      for (const CXCursor declaration : named) {
        const CXCursor definition = clang_getCursorDefinition(declaration);
        if (definition.kind == CXCursor_EnumDecl) AddEnum(definition);
        if (definition.kind == CXCursor_ObjCProtocolDecl &&
            !Has(api_.protocols, NameOf(definition)))
          AddMembers(definition, InterfaceOf(definition, api_.protocols));
      }
    }
  }

 private:
  static api::Interface& AsOwn(api::Interface& interface) {
    interface.is_foreign = false;
    return interface;
  }

  static api::Interface& InterfaceOf(CXCursor definition, std::vector<api::Interface>& list) {
    const std::string name = NameOf(definition);
    const auto known = std::ranges::find(list, name, &api::Interface::name);
    if (known != list.end()) return *known;
    return list.emplace_back(
        api::Interface{.name = name,
                       .is_foreign = true,
                       .is_unavailable = IsUnavailable(definition),
                       .is_final = HasChild(definition, CXCursor_ObjCSubclassingRestricted),
                       .is_main_actor = HasAttribute(definition, "swift_attr(\"@UIActor\")") ||
                                        HasAttribute(definition, "swift_attr(\"@MainActor\")"),
                       .is_sendable = HasAttribute(definition, "swift_attr(\"@Sendable\")"),
                       .location = LocationOf(definition)});
  }

  api::Interface& ClassOf(CXCursor definition) {
    api::Interface& cls = InterfaceOf(definition, api_.classes);
    cls.ancestors.clear();
    for (;;) {
      definition = DefinitionOfChild(definition, CXCursor_ObjCSuperClassRef);
      if (clang_Cursor_isNull(definition) != 0) return cls;
      cls.ancestors.push_back(NameOf(definition));
    }
  }

  void AddProtocols(CXCursor container, api::Interface& interface) {
    for (const CXCursor child : ChildrenOf(container)) {
      if (child.kind != CXCursor_ObjCProtocolRef) continue;
      const std::string name = NameOf(child);
      if (std::ranges::count(interface.protocols, name) > 0) continue;
      interface.protocols.push_back(name);
      adopted_.push_back(clang_getCursorReferenced(child));
      AddProtocols(clang_getCursorDefinition(child), interface);
    }
  }

  void AddMembers(CXCursor container, api::Interface& interface) {
    AddProtocols(container, interface);
    const std::string category =
        container.kind == CXCursor_ObjCCategoryDecl ? NameOf(container) : "";
    for (const CXCursor member : ChildrenOf(container)) {
      if (member.kind == CXCursor_ObjCPropertyDecl) AddProperty(member, interface);
      if (member.kind != CXCursor_ObjCInstanceMethodDecl &&
          member.kind != CXCursor_ObjCClassMethodDecl) {
        continue;
      }
      api::Method method = ReadMethod(member);
      method.category = category;
      method.is_unavailable |= IsUnavailable(container);
      const auto known = std::ranges::find_if(interface.methods, [&](const api::Method& other) {
        return other.selector == method.selector && other.is_class_method == method.is_class_method;
      });
      if (known == interface.methods.end()) {
        interface.methods.push_back(std::move(method));
      } else {
        known->is_designated |= method.is_designated;
        known->is_unavailable |= method.is_unavailable;
      }
    }
  }

  api::Method ReadMethod(CXCursor cursor) {
    api::Method method = {
        .selector = NameOf(cursor),
        .is_class_method = cursor.kind == CXCursor_ObjCClassMethodDecl,
        .result = types_.Read(clang_getCursorResultType(cursor)),
        .parameters = ReadParameters(cursor),
        .ownership = OwnershipOf(cursor),
        .is_designated = HasChild(cursor, CXCursor_ObjCDesignatedInitializer),
        .is_variadic = clang_Cursor_isVariadic(cursor) != 0,
        .is_unavailable = IsUnavailable(cursor),
        .is_deprecated = clang_getCursorAvailability(cursor) == CXAvailability_Deprecated,
        .is_optional = clang_Cursor_isObjCOptional(cursor) != 0,
        .location = LocationOf(cursor)};
    method.is_initializer = HasAttribute(cursor, "objc_method_family")
                                ? IsOfFamily(cursor, "init")
                                : !method.is_class_method &&
                                      method.result.kind == TypeKind::kObject &&
                                      StartsWithWord(method.selector, "init");
    return method;
  }

  std::vector<api::Parameter> ReadParameters(CXCursor routine) {
    std::vector<api::Parameter> parameters;
    for (int i = 0; i < clang_Cursor_getNumArguments(routine); ++i) {
      const CXCursor parameter = clang_Cursor_getArgument(routine, i);
      parameters.push_back({.name = NameOf(parameter),
                            .type = types_.ReadParameter(clang_getCursorType(parameter)),
                            .consumed = HasChild(parameter, CXCursor_NSConsumed),
                            .no_escape = HasAttribute(parameter, "noescape")});
    }
    return parameters;
  }

  void AddProperty(CXCursor cursor, api::Interface& interface) {
    const unsigned written = clang_Cursor_getObjCPropertyAttributes(cursor, 0);
    const auto says = [written](unsigned attributes) { return (written & attributes) != 0; };
    api::Property property = {.name = NameOf(cursor),
                              .getter = Text(clang_Cursor_getObjCPropertyGetterName(cursor)),
                              .is_class_property = says(CXObjCPropertyAttr_class),
                              .names_holding = true};
    if (!says(CXObjCPropertyAttr_readonly))
      property.setter = Text(clang_Cursor_getObjCPropertySetterName(cursor));

    const api::Type type = types_.Read(clang_getCursorType(cursor));
    const auto qualified = [&](const char* word) {
      return type.spelling.find(word) != std::string::npos;
    };
    if (says(CXObjCPropertyAttr_copy)) {
      property.holding = api::Holding::kCopy;
    } else if (says(CXObjCPropertyAttr_strong | CXObjCPropertyAttr_retain)) {
      property.holding = api::Holding::kStrong;
    } else if (says(CXObjCPropertyAttr_weak) || qualified("__weak")) {
      property.holding = api::Holding::kWeak;
    } else {
      property.names_holding =
          says(CXObjCPropertyAttr_assign | CXObjCPropertyAttr_unsafe_unretained) ||
          qualified("__unsafe_unretained");
      const bool is_counted = type.kind == TypeKind::kObject || type.kind == TypeKind::kBlock ||
                              type.kind == TypeKind::kDispatchObject;
      property.holding = uses_arc_ && is_counted && !property.names_holding ? api::Holding::kStrong
                                                                            : api::Holding::kAssign;
    }

    const auto known = std::ranges::find_if(interface.properties, [&](const api::Property& other) {
      return other.name == property.name && other.is_class_property == property.is_class_property;
    });
    if (known == interface.properties.end()) {
      interface.properties.push_back(std::move(property));
    } else if (known->setter.empty()) {
      // An extension has made it writable.
      known->setter = property.setter;
      if (property.names_holding) known->holding = property.holding;
      known->names_holding |= property.names_holding;
    }
  }

  void AddEnum(CXCursor definition) {
    api::Enum added = types_.ReadEnum(definition);
    const auto is_same = [&](const api::Enum& other) {
      return other.name == added.name &&
             std::ranges::equal(other.enumerators, added.enumerators, {}, &api::Enumerator::name,
                                &api::Enumerator::name);
    };
    if (std::ranges::none_of(api_.enums, is_same)) api_.enums.push_back(std::move(added));
  }

  // A struct goes by its tag and by each typedef.
  void AddStruct(CXCursor cursor) {
    const std::string name = NameOf(cursor);
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if (type.kind != CXType_Record || name.empty() || Has(api_.structs, name)) return;
    const api::Type described = types_.Read(type);
    if (described.kind != TypeKind::kStruct) return;
    api::Struct& added = api_.structs.emplace_back(api::Struct{name, described.encoding});
    for (const CXCursor field : FieldsOf(type)) added.fields.push_back(NameOf(field));
  }

  void AddFunction(CXCursor cursor) {
    // Overloads and C++ linkage change the symbol.
    const std::string name = NameOf(cursor);
    const std::string symbol = Text(clang_Cursor_getMangling(cursor));
    if (!IsExported(cursor) || Has(api_.functions, name)) return;
    if (symbol != name && symbol != "_" + name) return;
    api_.functions.push_back({.name = name,
                              .result = types_.Read(clang_getCursorResultType(cursor)),
                              .parameters = ReadParameters(cursor),
                              .ownership = OwnershipOf(cursor),
                              .is_variadic = clang_Cursor_isVariadic(cursor) != 0});
  }

  void AddConstant(CXCursor cursor) {
    if (IsExported(cursor) && clang_getCursorTLSKind(cursor) == CXTLS_None &&
        !Has(api_.constants, NameOf(cursor))) {
      api_.constants.push_back({NameOf(cursor), types_.Read(clang_getCursorType(cursor))});
    }
  }

  TypeReader types_;
  const bool uses_arc_;
  api::Api& api_;
  std::vector<CXCursor> adopted_;
};

}  // namespace

void ReadDeclarations(CXTranslationUnit unit, const std::function<bool(CXFile)>& wanted,
                      bool uses_arc, api::Api& api) {
  const std::vector<CXCursor> declarations = DeclarationsOf(unit);
  DeclarationReader reader(declarations, uses_arc, api);
  for (const CXCursor declaration : declarations) {
    if (wanted(FileOf(declaration))) reader.Read(declaration);
  }
  reader.ReadNamed();
}

}  // namespace bridgefuzz::headers
