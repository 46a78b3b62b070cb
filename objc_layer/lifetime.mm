// The birth, the last release and the death of an object that GNUstep counts.

#import <Foundation/NSObject.h>
#import <Foundation/NSProxy.h>
#import <Foundation/NSString.h>

#include <mutex>

#include "objc_layer/blocks.h"
#include "objc_layer/dispatch_objects.h"
#include "objc_layer/entry_points.h"
#include "objc_layer/gnu_runtime.h"
#include "objc_layer/side_table.h"

// A program that defines this is called between the last release of a weakly referenced object and
// its -dealloc, with no lock held.
extern "C" [[gnu::weak]] void objc_layer_will_deallocate();

namespace objc_layer {
namespace {

// GNUstep frees objects as it loads, before this file's selectors are registered.
SEL Constructor() {
  static const SEL selector = sel_registerName(".cxx_construct");
  return selector;
}
SEL Destructor() {
  static const SEL selector = sel_registerName(".cxx_destruct");
  return selector;
}

// The method that the compiler wrote for this very class, or null.
void (*OwnMethod(Class cls, SEL selector))(id, SEL) {
  const IMP method = class_getMethodImplementation(cls, selector);
  const Class superclass = class_getSuperclass(cls);
  const bool inherited = class_respondsToSelector(superclass, selector) &&
                         class_getMethodImplementation(superclass, selector) == method;
  return inherited ? nullptr : reinterpret_cast<void (*)(id, SEL)>(reinterpret_cast<void*>(method));
}

void ConstructIvars(Class cls, id object) {
  if (!class_respondsToSelector(cls, Constructor())) return;
  ConstructIvars(class_getSuperclass(cls), object);
  if (const auto construct = OwnMethod(cls, Constructor())) construct(object, Constructor());
}

// Says whether any class had something to destroy.
bool DestroyIvars(Class cls, id object) {
  if (!class_respondsToSelector(cls, Destructor())) return false;
  if (const auto destroy = OwnMethod(cls, Destructor())) destroy(object, Destructor());
  DestroyIvars(class_getSuperclass(cls), object);
  return true;
}

void Detach(id object) {
  if (!ObjectHeader::At(object).has_had_side_entry) return;
  ReleaseAssociatedObjects(object);
  EndObservations(object);
  ClearWeakReferences(object);
}

BOOL TryRetain(id object) {
  ObjectHeader& header = ObjectHeader::At(object);
  const std::lock_guard lock(header.lock);
  if (header.deallocating) return NO;
  NSIncrementExtraRefCount(object);
  return YES;
}

}  // namespace

ObjectHeader* ObjectHeader::Of(id object) {
  static const Class constant_string = objc_lookUpClass("NSConstantString");
  static const Class protocol = objc_lookUpClass("Protocol");
  if (IsDispatchObject(object) || IsBlock(object)) return nullptr;
  const Class cls = object_getClass(object);
  return cls == constant_string || cls == protocol || class_isMetaClass(cls) ? nullptr
                                                                             : &At(object);
}

}  // namespace objc_layer

using objc_layer::ObjectHeader;

// Some of GNUstep's classes call this from a -release of their own.
BOOL NSDecrementExtraRefCountWasZero(id object) {
  ObjectHeader& header = ObjectHeader::At(object);
  const std::lock_guard lock(header.lock);
  if (header.deallocating || !DISPLACED(NSDecrementExtraRefCountWasZero)(object)) return NO;
  header.deallocating.store(true, std::memory_order_relaxed);
  return YES;
}

// And some call this in place of NSObject's -dealloc.
void NSDeallocateObject(id object) {
  if (object == nil || object_isClass(object)) return;
  const bool had_ivars = objc_layer::DestroyIvars(object_getClass(object), object);
  objc_layer::Detach(object);
  if (had_ivars) object_setClass(object, [NSObject class]);  // Or GNUstep would destroy them again.
  DISPLACED(NSDeallocateObject)(object);
}

bool _objc_rootIsDeallocating(id object) {
  const ObjectHeader* header = ObjectHeader::Of(object);
  return header != nullptr && header->deallocating;
}

// GCC's would leave no room for the header.
id class_createInstance(Class cls, size_t extra_bytes) {
  return cls == Nil ? nil : NSAllocateObject(cls, extra_bytes, nullptr);
}

id object_dispose(id object) {
  NSDeallocateObject(object);
  return nil;
}

id objc_constructInstance(Class cls, void* bytes) {
  if (cls == Nil || bytes == nullptr) return nil;
  const id object = static_cast<id>(bytes);
  object_setClass(object, cls);
  objc_layer::ConstructIvars(cls, object);
  return object;
}

void* objc_destructInstance(id object) {
  if (object == nil) return nullptr;
  objc_layer::DestroyIvars(object_getClass(object), object);
  objc_layer::Detach(object);
  return object;
}

// A class that counts its own references overrides -_tryRetain and -_isDeallocating, or the two
// methods that send them. Until it does, a weak load retains it where its -release will not look.
// NOLINTBEGIN(bugprone-macro-parentheses): these are methods, and no expression.
#define WEAK_REFERENCE_METHODS                  \
  -(BOOL)_tryRetain {                           \
    return objc_layer::TryRetain(self);         \
  }                                             \
  -(BOOL)_isDeallocating {                      \
    return ObjectHeader::At(self).deallocating; \
  }                                             \
  -(BOOL)retainWeakReference {                  \
    return [self _tryRetain];                   \
  }                                             \
  -(BOOL)allowsWeakReference {                  \
    return ![self _isDeallocating];             \
  }                                             \
  +(BOOL)_tryRetain {                           \
    return YES;                                 \
  }                                             \
  +(BOOL)_isDeallocating {                      \
    return NO;                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

@implementation NSObject (Lifetime)

WEAK_REFERENCE_METHODS

- (oneway void)release {
  if (!NSDecrementExtraRefCountWasZero(self)) return;
  if (ObjectHeader::At(self).has_had_side_entry && objc_layer_will_deallocate != nullptr &&
      objc_layer::HasWeakReferences(self)) {
    objc_layer_will_deallocate();
  }
  [self dealloc];
}

- (NSUInteger)retainCount {
  return ObjectHeader::At(self).deallocating ? 0 : NSExtraRefCount(self) + 1;
}

- (void)dealloc {
  NSDeallocateObject(self);
}

@end

@implementation NSProxy (Lifetime)

WEAK_REFERENCE_METHODS

@end
