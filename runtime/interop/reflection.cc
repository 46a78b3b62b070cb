#include "runtime/interop/reflection.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <mutex>

#include "runtime/interop/metadata.h"

namespace bridge {
namespace {

using Family = NativeMethod::Family;

// Clang's rule: the first word of the selector, leading underscores aside.
bool StartsWithWord(std::string_view selector, std::string_view word) {
  selector.remove_prefix(std::min(selector.find_first_not_of('_'), selector.size()));
  return selector.starts_with(word) &&
         (selector.size() == word.size() ||
          std::islower(static_cast<unsigned char>(selector[word.size()])) == 0);
}

Family FamilyOf(std::string_view selector, bool of_class, bool returns_object) {
  if (selector == "dealloc") return Family::kDealloc;
  if (!of_class && (selector == "release" || selector == "autorelease")) return Family::kRelease;
  if (!returns_object) return Family::kNone;
  if (!of_class && StartsWithWord(selector, "init")) return Family::kInit;
  if (StartsWithWord(selector, "new") || StartsWithWord(selector, "alloc")) return Family::kNew;
  if (StartsWithWord(selector, "copy") || StartsWithWord(selector, "mutableCopy")) {
    return Family::kCopy;
  }
  return selector.starts_with("performSelector:") ? Family::kPerform : Family::kNone;
}

bool IsObjectOrNumber(const Type& type) {
  using enum Type::Kind;
  return type.kind == kObject || type.kind == kBool || type.kind == kSigned ||
         type.kind == kUnsigned || type.kind == kFloat;
}

// The runtime's own, the bridge's own, and those whose names a function or prototype needs.
bool IsHidden(std::string_view name, bool of_class) {
  if (name.empty() || name.starts_with('.') || name == "constructor") return true;
  constexpr auto kOfClass = std::to_array<std::string_view>(
      {"alloc", "allocWithZone", "initialize", "load", "prototype", "arguments", "caller"});
  return of_class && std::ranges::find(kOfClass, name) != kOfClass.end();
}

}  // namespace

std::string ScriptName(std::string_view selector) {
  std::string name;
  bool starts_word = false;
  for (const unsigned char letter : selector) {
    if (letter != ':') name += static_cast<char>(starts_word ? std::toupper(letter) : letter);
    starts_word = letter == ':';
  }
  return name;
}

NativeMethod NativeMethod::Describe(Class cls, Class owner,
                                    const objc::MethodDescription& reflected, Surface surface,
                                    std::string_view protocol) {
  const std::string selector = sel_getName(reflected.selector);
  const bool of_class = owner != cls;
  std::vector<std::string> declarers;
  for (Class above = cls; above != Nil; above = class_getSuperclass(above))
    declarers.emplace_back(class_getName(above));
  if (!protocol.empty()) declarers.push_back("<" + std::string(protocol) + ">");
  const MethodDeclaration declared =
      DeclarationOf(declarers, (of_class ? "+" : "-") + selector, reflected.types);
  const bool is_nativescript = surface == Surface::kNativeScript;
  NativeMethod method = {
      .owner = owner,
      .selector = reflected.selector,
      .reflected_types = reflected.types,
      .signature = Signature::Of(declared.types),
      .argument_count = static_cast<size_t>(std::ranges::count(selector, ':')),
      .is_declared = !declared.class_name.empty(),
      .is_accessor = declared.accessor || (declared.is_property && is_nativescript),
      .is_property = declared.is_property,
      .wraps_result = declared.wraps_result && is_nativescript,
      .requires_blocks = declared.requires_blocks,
      .property = declared.property,
      .setter = declared.setter,
  };
  const size_t parameters = method.signature == nullptr ? 0 : method.signature->parameters().size();
  // A script may expose a selector that has no colon, and yet takes a notification or a sender.
  if (method.argument_count == 0 && parameters > 2 && !method.is_accessor)
    method.argument_count = parameters - 2;
  if (parameters != method.argument_count + 2) {
    method.signature = nullptr;
    return method;
  }
  for (const size_t index : declared.consumed) {
    const Type::Kind kind = method.signature->parameters()[index + 2].kind;
    if (kind == Type::Kind::kObject || kind == Type::Kind::kBlock)
      method.consumed.push_back(index + 2);
  }
  const Type::Kind result = method.signature->result().kind;
  const bool returns_object = result == Type::Kind::kObject || result == Type::Kind::kBlock;
  method.family = FamilyOf(selector, of_class, returns_object);
  const Ownership ownership = declared.result;
  method.returns_retained = ownership == Ownership::kByConvention
                                ? method.family == Family::kInit || method.family == Family::kNew ||
                                      method.family == Family::kCopy
                                : returns_object && ownership == Ownership::kRetained;
  method.is_plain =
      method.family == Family::kNone && !method.returns_retained && method.consumed.empty() &&
      !method.wraps_result && method.signature->passes_in_registers() &&
      std::ranges::all_of(method.signature->parameters().subspan(2), IsObjectOrNumber);
  method.ends_in_error = EndsInError(*method.signature, selector.ends_with("rror:"));
  return method;
}

const ClassMembers& ClassMembers::Of(Class cls, Class owner, Surface surface) {
  struct Cache {
    std::mutex mutex;
    std::map<std::pair<Class, Surface>, std::unique_ptr<ClassMembers>> classes;
  };
  static auto* const cache = new Cache();
  {
    const std::lock_guard lock(cache->mutex);
    const auto found = cache->classes.find({owner, surface});
    if (found != cache->classes.end()) return *found->second;
  }
  // Reflection takes the runtime's lock, which +initialize holds as it runs, so none is held here.
  const ClassMembers* inherited = nullptr;
  if (const Class superclass = class_getSuperclass(cls)) {
    inherited = owner == cls ? &OfInstances(superclass, surface) : &OfClass(superclass, surface);
  }
  std::unique_ptr<ClassMembers> members(new ClassMembers(cls, owner, surface, inherited));
  const std::lock_guard lock(cache->mutex);
  return *cache->classes.try_emplace({owner, surface}, std::move(members)).first->second;
}

ClassMembers::ClassMembers(Class cls, Class owner, Surface surface, const ClassMembers* inherited)
    : inherited_(inherited) {
  std::vector<objc::MethodDescription> reflected = objc::MethodsOf(owner);
  if (owner != cls && inherited == nullptr) {
    // A root class answers its instances' methods itself.
    for (objc::MethodDescription& method : objc::MethodsOf(cls)) {
      const std::string_view selector = sel_getName(method.selector);
      if (selector == "respondsToSelector:" || selector.starts_with("performSelector:")) {
        reflected.push_back(std::move(method));
      }
    }
  }
  for (const objc::MethodDescription& method : reflected) {
    Add(NativeMethod::Describe(cls, owner, method, surface));
  }
  AddSetters();
  AddInheritedOverloads();
}

void ClassMembers::Add(NativeMethod method) {
  std::string name = ScriptName(sel_getName(method.selector));
  if (method.is_accessor && !method.property.empty() && method.property != name) {
    // The getter stays a method under its own name.
    NativeMethod getter = method;
    getter.is_accessor = getter.is_property = false;
    Add(std::move(getter));
    name = method.property;
  }
  if (IsHidden(name, class_isMetaClass(method.owner) != 0)) return;
  std::vector<NativeMethod>& methods = own_[name].methods;
  if (std::ranges::count(methods, method.argument_count, &NativeMethod::argument_count) > 0) return;
  // An override of an accessor is one too, though only its superclass declares the property.
  const Member* above = inherited_ == nullptr ? nullptr : inherited_->Find(name);
  if (above != nullptr && above->is_accessor() && method.argument_count == 0) {
    method.is_accessor = true;
  }
  methods.insert(method.is_accessor ? methods.begin() : methods.end(), std::move(method));
}

// Only the metadata table makes an accessor. The properties that the Objective-C runtime records
// differ between Apple's Foundation and GNUstep's, and a script must mean the same on both.
void ClassMembers::AddSetters() {
  for (auto& [name, member] : own_) {
    if (!member.is_accessor()) continue;
    const std::string_view named = member.methods.front().setter;
    const NativeMethod* setter =
        named.empty() ? FindMethod(objc::SetterOf(name)) : FindMethod(named);
    member.methods.resize(1);
    if (setter != nullptr) member.methods.push_back(*setter);
  }
  // A subclass may make an inherited accessor writable, as NSMutableData does `length`.
  for (const ClassMembers* above = inherited_; above != nullptr; above = above->inherited_) {
    for (const auto& [name, member] : above->own_) {
      if (!member.is_accessor() || member.methods.size() > 1 || own_.contains(name)) continue;
      if (const NativeMethod* setter = FindMethod(objc::SetterOf(name))) {
        own_[name] = {{member.methods.front(), *setter}};
      }
    }
  }
}

void ClassMembers::AddInheritedOverloads() {
  if (inherited_ == nullptr) return;
  for (auto& [name, member] : own_) {
    const Member* above = inherited_->Find(name);
    if (above == nullptr || above->is_accessor() || member.is_accessor()) continue;
    for (const NativeMethod& method : above->methods) Add(method);
  }
}

const Member* ClassMembers::Find(std::string_view name) const {
  const auto found = own_.find(name);
  if (found != own_.end()) return &found->second;
  return inherited_ == nullptr ? nullptr : inherited_->Find(name);
}

const NativeMethod* ClassMembers::FindMethod(std::string_view selector) const {
  const Member* member = Find(ScriptName(selector));
  if (member == nullptr) return nullptr;
  const auto found = std::ranges::find_if(member->methods, [&](const NativeMethod& method) {
    return sel_getName(method.selector) == selector;
  });
  return found == member->methods.end() ? nullptr : &*found;
}

}  // namespace bridge
