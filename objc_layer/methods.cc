// Changes to methods. GCC's runtime makes them in the class that has the method, even if that is a
// superclass, and they do not reach the subclasses that are already in use.

#include <cstring>
#include <utility>

#include "objc_layer/gnu_runtime.h"

namespace objc_layer {
namespace {

using MethodRecord = std::remove_extent_t<decltype(gnu::MethodList::items)>;

IMP& ImplementationOf(Method method) {
  return reinterpret_cast<MethodRecord*>(method)->implementation;
}

// Rebuilds the dispatch tables of the class that has `method`, and of all below it.
void Publish(Method method) {
  for (const Class cls : gnu::AllClasses()) {
    for (gnu::ClassRecord* side : {gnu::RecordOf(cls), gnu::RecordOf(cls)->metaclass}) {
      if (search_for_method_in_list(side->methods, method_getName(method)) == method) {
        return __objc_update_dispatch_table_for_class(reinterpret_cast<Class>(side));
      }
    }
  }
}

// For a class that is not registered yet, whose methods have names in place of selectors.
IMP ReplaceByName(gnu::ClassRecord& cls, const char* name, IMP implementation) {
  for (gnu::MethodList* list = cls.methods; list != nullptr; list = list->next) {
    for (MethodRecord& method : gnu::ItemsOf(list)) {
      if (std::strcmp(method.name, name) == 0) {
        return std::exchange(method.implementation, implementation);
      }
    }
  }
  return nullptr;
}

}  // namespace
}  // namespace objc_layer

IMP method_setImplementation(Method method, IMP implementation) {
  if (method == nullptr || implementation == nullptr) return nullptr;
  const objc_layer::gnu::RuntimeLock lock;
  const IMP previous = std::exchange(objc_layer::ImplementationOf(method), implementation);
  objc_layer::Publish(method);
  return previous;
}

void method_exchangeImplementations(Method first, Method second) {
  if (first == nullptr || second == nullptr) return;
  const objc_layer::gnu::RuntimeLock lock;
  std::swap(objc_layer::ImplementationOf(first), objc_layer::ImplementationOf(second));
  objc_layer::Publish(first);
  objc_layer::Publish(second);
}

IMP class_replaceMethod(Class cls, SEL selector, IMP implementation, const char* types) {
  if (cls == Nil) return nullptr;
  const objc_layer::gnu::RuntimeLock lock;
  if (class_addMethod(cls, selector, implementation, types) != NO) return nullptr;
  objc_layer::gnu::ClassRecord& record = *objc_layer::gnu::RecordOf(cls);
  if ((record.flags & record.kInConstruction) != 0) {
    return objc_layer::ReplaceByName(record, sel_getName(selector), implementation);
  }
  return method_setImplementation(search_for_method_in_list(record.methods, selector),
                                  implementation);
}
