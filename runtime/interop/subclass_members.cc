#include "runtime/interop/subclass_members.h"

#include <algorithm>

#include "runtime/interop/type_objects.h"
#include "runtime/lifetime/host_object.h"

namespace bridge {
namespace {

// Each step returns false if it throws.
class Matcher {
 public:
  Matcher(const IsolateLock& lock, const SubclassDescription& description)
      : lock_(lock), description_(description) {}

  std::optional<SubclassMembers> Match() && {
    if (!MatchInherited() || !MatchProtocols() || !MatchExposed()) return std::nullopt;
    return std::move(matched_);
  }

 private:
  using Values = std::vector<v8::Local<v8::Value>>;

  bool Refuse(std::string_view message) const {
    ThrowTypeError(lock_, message);
    return false;
  }

  // Undefined is an empty list.
  std::optional<Values> ReadList(v8::Local<v8::Value> list, std::string_view what) const {
    if (list->IsUndefined()) return Values();
    if (!list->IsArray()) return ThrowTypeError(lock_, fmt::format("{} must be an array", what));
    Values values;
    for (uint32_t i = 0; i < list.As<v8::Array>()->Length(); ++i) {
      if (!list.As<v8::Array>()->Get(lock_.context(), i).ToLocal(&values.emplace_back())) {
        return std::nullopt;
      }
      if (values.back()->IsUndefined()) {
        return ThrowTypeError(lock_, fmt::format("{} has an undefined element", what));
      }
    }
    return values;
  }

  std::optional<Values> ReadNames(v8::Local<v8::Object> object) const {
    v8::Local<v8::Array> names;
    if (!OwnNames(lock_, object).ToLocal(&names)) return std::nullopt;
    std::optional<Values> all = ReadList(names, "The names");
    if (all) std::erase_if(*all, [](v8::Local<v8::Value> name) { return !name->IsString(); });
    return all;
  }

  std::optional<OwnProperty> MemberNamed(std::string_view name) const {
    return FindOwnProperty(lock_, description_.members, Text(lock_, name));
  }

  // The function that the script offers for a method with this many arguments, if any.
  static v8::Local<v8::Value> FunctionFor(const OwnProperty& member, size_t argument_count) {
    if (!member.value.IsEmpty()) return member.value;
    return argument_count == 0 ? member.getter : member.setter;
  }

  bool Add(const NativeMethod& method, v8::Local<v8::Value> function) {
    const bool known = std::ranges::any_of(matched_.overrides, [&](const Override& other) {
      return sel_isEqual(other.method.selector, method.selector) != 0;
    });
    if (known || !function->IsFunction()) return true;
    const std::string_view selector = sel_getName(method.selector);
    // These run under leaf locks and inside collections, where no script can.
    if (method.family == NativeMethod::Family::kRelease || selector == "retain" ||
        selector == "retainWeakReference" || selector == "allowsWeakReference" ||
        selector == "_isDeallocating") {
      return Refuse(fmt::format("{} cannot be overridden", selector));
    }
    if (method.signature == nullptr) {
      return Refuse(fmt::format("{} is variadic, or has a type that cannot be bridged", selector));
    }
    matched_.overrides.push_back({method, function.As<v8::Function>()});
    return true;
  }

  bool MatchInherited() {
    const std::optional<Values> names = ReadNames(description_.members);
    if (!names) return false;
    const ClassMembers& inherited =
        ClassMembers::OfInstances(description_.superclass, lock_.surface());
    for (const v8::Local<v8::Value> key : *names) {
      const std::string name = Display(lock_, key);
      const Member* member = inherited.Find(ScriptName(name));
      const std::optional<OwnProperty> own = MemberNamed(name);
      if (member == nullptr || !own) continue;
      for (const NativeMethod& method : member->methods) {
        // A plain function can stand for a getter, but not for its setter too.
        if (member->is_accessor() && !method.is_accessor && !own->value.IsEmpty()) continue;
        if (!Add(method, FunctionFor(*own, method.argument_count))) return false;
      }
    }
    return true;
  }

  // A member may be named for the selector itself. A setter may be half of an accessor.
  v8::Local<v8::Value> FunctionForSelector(std::string_view selector) const {
    const auto argument_count = static_cast<size_t>(std::ranges::count(selector, ':'));
    std::optional<OwnProperty> own = MemberNamed(selector);
    if (!own) own = MemberNamed(ScriptName(selector));
    if (own) return FunctionFor(*own, argument_count);
    if (selector.starts_with("set") && argument_count == 1) {
      std::string name = ScriptName(selector.substr(3));
      name[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(name[0])));
      own = MemberNamed(name);
    }
    return own && own->value.IsEmpty() ? own->setter
                                       : v8::Undefined(lock_.isolate()).As<v8::Value>();
  }

  bool AddNew(const objc::MethodDescription& method, std::string_view protocol = {}) {
    const Class superclass = description_.superclass;
    return Add(NativeMethod::Describe(superclass, superclass, method, lock_.surface(), protocol),
               FunctionForSelector(sel_getName(method.selector)));
  }

  bool MatchProtocol(Protocol* protocol) {
    const auto add = [&](const auto& method) { return AddNew(method, protocol_getName(protocol)); };
    const auto match = [this](Protocol* adopted) { return MatchProtocol(adopted); };
    return std::ranges::all_of(objc::MethodsOf(protocol), add) &&
           std::ranges::all_of(objc::ProtocolsOf(protocol), match);
  }

  bool MatchProtocols() {
    const std::optional<Values> protocols = ReadList(description_.protocols, "protocols");
    if (!protocols) return false;
    for (const v8::Local<v8::Value> value : *protocols) {
      const auto host = HostObject::From(value, HostObject::Kind::kProtocol);
      if (!host) return Refuse("protocols must hold only protocols");
      matched_.protocols.push_back(host->pointer<Protocol>());
      if (!MatchProtocol(host->pointer<Protocol>())) return false;
    }
    return true;
  }

  std::optional<std::string> EncodeExposed(const std::string& selector,
                                           v8::Local<v8::Value> declaration) const {
    if (!declaration->IsObject()) {
      return ThrowTypeError(lock_, selector + " must be exposed as {returns, params}");
    }
    v8::Local<v8::Value> returns;
    v8::Local<v8::Value> params;
    if (!GetProperty(lock_, declaration.As<v8::Object>(), "returns").ToLocal(&returns) ||
        !GetProperty(lock_, declaration.As<v8::Object>(), "params").ToLocal(&params)) {
      return std::nullopt;
    }
    const std::optional<Values> parameters = ReadList(params, "params");
    if (!parameters) return std::nullopt;
    // Foundation passes a notification or a timer to a selector that has no colon, too.
    const ptrdiff_t colons = std::ranges::count(selector, ':');
    if (std::ssize(*parameters) != colons && (colons > 0 || parameters->size() > 1)) {
      return ThrowTypeError(lock_, selector + " needs one of its params for each colon");
    }
    const Type* result =
        returns->IsUndefined() ? Signature::TypeOf("v") : TypeNamedBy(lock_, returns);
    if (result == nullptr) return ThrowTypeError(lock_, selector + " returns what is not a type");
    std::string encoding = result->encoding + "@:";
    for (const v8::Local<v8::Value> parameter : *parameters) {
      const Type* type = TypeNamedBy(lock_, parameter);
      if (type == nullptr) return ThrowTypeError(lock_, selector + " takes what is not a type");
      encoding += type->encoding;
    }
    return encoding;
  }

  bool MatchExposed() {
    if (description_.exposed_methods->IsUndefined()) return true;
    if (!description_.exposed_methods->IsObject())
      return Refuse("exposedMethods must be an object");
    const auto exposed = description_.exposed_methods.As<v8::Object>();
    const std::optional<Values> selectors = ReadNames(exposed);
    if (!selectors) return false;
    for (const v8::Local<v8::Value> key : *selectors) {
      const std::string selector = Display(lock_, key);
      v8::Local<v8::Value> declaration;
      if (!exposed->Get(lock_.context(), key).ToLocal(&declaration)) return false;
      const std::optional<std::string> types = EncodeExposed(selector, declaration);
      if (!types) return false;
      if (!FunctionForSelector(selector)->IsFunction()) {
        return Refuse(selector + " is exposed, but no member implements it");
      }
      if (!AddNew({sel_registerName(selector.c_str()), *types})) return false;
    }
    return true;
  }

  const IsolateLock& lock_;
  const SubclassDescription& description_;
  SubclassMembers matched_;
};

}  // namespace

std::optional<SubclassMembers> MatchMembers(const IsolateLock& lock,
                                            const SubclassDescription& description) {
  return Matcher(lock, description).Match();
}

}  // namespace bridge
