#ifndef OBJC_LAYER_FOUNDATION_REPLACED_H_
#define OBJC_LAYER_FOUNDATION_REPLACED_H_

// For the categories that replace GNUstep's methods.

#include <objc/runtime.h>

#include "objc_layer/entry_points.h"
#include "objc_layer/gnu_runtime.h"

namespace objc_layer {

// A category's methods are listed ahead of the class's own, which are still there.
inline IMP LastImplementation(Class cls, SEL selector) {
  const gnu::RuntimeLock lock;
  IMP last = nullptr;
  for (gnu::MethodList* list = gnu::RecordOf(cls)->methods; list != nullptr; list = list->next) {
    if (Method method = search_for_method_in_list(list, selector)) {
      last = method_getImplementation(method);
    }
  }
  return last;
}

template <typename Result, typename... Arguments>
Result Call(IMP method, id receiver, SEL selector, Arguments... arguments) {
  return reinterpret_cast<Result (*)(id, SEL, Arguments...)>(reinterpret_cast<void*>(method))(
      receiver, selector, arguments...);
}

// For an initializer that returns another object. The caller may hold `self` too, as ARC does when
// the result of +alloc is put in a variable, and its own class's -dealloc expects it initialized.
inline void ReleaseUninitialized(OBJC_UNRETAINED id self) {
  object_setClass(self, objc_lookUpClass("NSObject"));
  objc_release(self);
}

// GCC has compiled GNUstep's classes, so clang cannot link to their instance variables.
template <typename Type>
Type& IvarAt(OBJC_UNRETAINED id object, ptrdiff_t offset) {
  return *reinterpret_cast<Type*>(static_cast<char*>((__bridge void*)object) + offset);
}

}  // namespace objc_layer

// Inside such a method, calls the one that it has replaced in `cls`.
#define REPLACED(Result, cls, ...)                                             \
  objc_layer::Call<Result>(                                                    \
      [&] {                                                                    \
        static const IMP method = objc_layer::LastImplementation((cls), _cmd); \
        return method;                                                         \
      }(),                                                                     \
      self, _cmd __VA_OPT__(, ) __VA_ARGS__)

#define GNUSTEP_IVAR(Type, object, Owner, name)                                     \
  objc_layer::IvarAt<Type>((object), [] {                                           \
    static const ptrdiff_t offset =                                                 \
        ivar_getOffset(class_getInstanceVariable(objc_lookUpClass(#Owner), #name)); \
    return offset;                                                                  \
  }())

#endif  // OBJC_LAYER_FOUNDATION_REPLACED_H_
