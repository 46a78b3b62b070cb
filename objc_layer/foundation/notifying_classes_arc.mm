// The subclasses that observed objects are moved to, named as Apple's are.

#include <cstring>
#include <map>
#include <string>
#include <string_view>

#include "objc_layer/foundation/observing.h"
#include "objc_layer/foundation/replaced.h"
#include "objc_layer/object_header.h"

namespace objc_layer {
namespace {

constexpr std::string_view kPrefix = "NSKVONotifying_";

bool IsNotifying(Class cls) { return std::string_view(class_getName(cls)).starts_with(kPrefix); }

// A library may have put a subclass of its own below the notifying one.
Class NotifyingClassOf(id object) {
  Class cls = object_getClass(object);
  while (cls != Nil && !IsNotifying(cls)) cls = class_getSuperclass(cls);
  return cls;
}

// Another thread may have moved the object back since the message was sent.
Class OriginalClassOf(id object) {
  const Class notifying = NotifyingClassOf(object);
  return notifying != Nil ? class_getSuperclass(notifying) : object_getClass(object);
}

template <typename Value>
IMP MakeSetter(Class original, SEL setter, NSString* key) {
  return imp_implementationWithBlock(^(__unsafe_unretained id object, Value value) {
    AnnouncedChange change(object, key);
    Call<void>(class_getMethodImplementation(original, setter), object, setter, value);
    change.Finish();
  });
}

// Null for a type that it cannot pass on.
IMP MakeSetter(Class original, SEL setter, NSString* key, const char* type) {
  const auto is = [type](const char* other) { return std::strcmp(type, other) == 0; };
  if (std::strchr("@#:^*lLqQ", *type) != nullptr) return MakeSetter<void*>(original, setter, key);
  if (std::strchr("BcCsSiI", *type) != nullptr) return MakeSetter<int>(original, setter, key);
  if (is(@encode(float))) return MakeSetter<float>(original, setter, key);
  if (is(@encode(double))) return MakeSetter<double>(original, setter, key);
  if (is(@encode(NSRange))) return MakeSetter<NSRange>(original, setter, key);
  if (is(@encode(NSPoint))) return MakeSetter<NSPoint>(original, setter, key);
  if (is(@encode(NSSize))) return MakeSetter<NSSize>(original, setter, key);
  if (is(@encode(NSRect))) return MakeSetter<NSRect>(original, setter, key);
  return nullptr;
}

// Null if the class has none.
SEL SetterOf(Class cls, NSString* key) {
  for (NSString* prefix : {@"set", @"_set"}) {
    const SEL setter = NSSelectorFromString([Prefixed(prefix, key) stringByAppendingString:@":"]);
    if (class_respondsToSelector(cls, setter)) return setter;
  }
  return nullptr;
}

bool HasIvar(Class cls, NSString* key) {
  for (NSString* name in @[ key, Prefixed(@"is", key) ]) {
    for (NSString* spelling in @[ name, [@"_" stringByAppendingString:name] ]) {
      if (class_getInstanceVariable(cls, [spelling UTF8String]) != nullptr) return true;
    }
  }
  return false;
}

void Override(Class notifying, SEL selector, IMP method) {
  const Method inherited = class_getInstanceMethod(class_getSuperclass(notifying), selector);
  class_addMethod(notifying, selector, method, method_getTypeEncoding(inherited));
}

Class MakeNotifyingClass(Class original) {
  const std::string name = std::string(kPrefix) + class_getName(original);
  if (const Class made = objc_lookUpClass(name.c_str())) return made;
  const Class made = objc_allocateClassPair(original, name.c_str(), 0);
  objc_registerClassPair(made);
  Override(made, @selector(class), imp_implementationWithBlock(^(void* /*object*/) {
             return [original class];
           }));
  Override(made, @selector(superclass), imp_implementationWithBlock(^(void* /*object*/) {
             return [original superclass];
           }));
  // Where there is no setter, this writes to an instance variable or a dictionary.
  const SEL set_value = @selector(setValue:forKey:);
  const auto announce = ^(__unsafe_unretained id object, id value, NSString* key) {
    const IMP method = class_getMethodImplementation(original, set_value);
    if (SetterOf(original, key) != nullptr ||
        ![original automaticallyNotifiesObserversForKey:key]) {
      return Call<void>(method, object, set_value, value, key);
    }
    AnnouncedChange change(object, key);
    Call<void>(method, object, set_value, value, key);
    change.Finish();
  };
  Override(made, set_value, imp_implementationWithBlock(announce));
  return made;
}

}  // namespace

void StartNotifying(id object, NSString* key) {
  if (ObjectHeader::Of(object) == nullptr) return;
  const Class original = OriginalClassOf(object);
  const SEL setter = SetterOf(original, key);
  if (setter == nullptr && !HasIvar(original, key) &&
      ![object isKindOfClass:[NSMutableDictionary class]]) {
    return;
  }
  if (![[object class] automaticallyNotifiesObserversForKey:key]) return;
  const char* type = setter == nullptr
                         ? nullptr
                         : [[object methodSignatureForSelector:setter] getArgumentTypeAtIndex:2];
  const gnu::RuntimeLock lock;
  const Class notifying = MakeNotifyingClass(original);
  if (setter != nullptr && LastImplementation(notifying, setter) == nullptr) {
    const IMP method =
        MakeSetter(original, setter, [key copy], type + std::strspn(type, "rnNoORV"));
    if (method != nullptr) Override(notifying, setter, method);
  }
  if (object_getClass(object) == original) object_setClass(object, notifying);
}

void StopNotifying(id object) {
  const Class cls = object_getClass(object);
  if (IsNotifying(cls)) object_setClass(object, class_getSuperclass(cls));
}

}  // namespace objc_layer
