#include "objc_layer/dispatch_objects.h"

#import <Foundation/NSString.h>
#include <dispatch/dispatch.h>
#include <link.h>
#include <objc/runtime.h>

#include <atomic>
#include <climits>
#include <span>

#include "objc_layer/entry_points.h"
#include "objc_layer/gnu_runtime.h"
#include "objc_layer/side_table.h"

// libdispatch's private interface. An internal reference keeps only the object's memory.
extern "C" {
void* _os_object_retain_internal(void* object);
void _os_object_release_internal(void* object);
extern void* (*_dispatch_begin_NSAutoReleasePool)();
extern void (*_dispatch_end_NSAutoReleasePool)(void* pool);
}

namespace {

// libdispatch's count of outside references follows its count of its own. It starts at 0, and is
// INT_MAX for an object that never dies.
std::atomic_ref<int> CountOf(void* object) { return std::atomic_ref(static_cast<int*>(object)[3]); }

}  // namespace

#undef dispatch_release  // For a static analyzer, libdispatch's header makes it a message.

// libdispatch tells nobody of the last release.
void dispatch_release(dispatch_object_t object) {
  _os_object_retain_internal(object);
  DISPLACED(dispatch_release)(object);
  if (CountOf(object) < 0) {
    objc_layer::ReleaseAssociatedObjects(reinterpret_cast<id>(object));
    objc_layer::ClearWeakReferences(reinterpret_cast<id>(object));
  }
  _os_object_release_internal(object);
}

// It overrides each method of NSObject that would read a header or an isa.
@interface OS_dispatch_object : NSObject
@end

@implementation OS_dispatch_object

- (id)retain {
  dispatch_retain(reinterpret_cast<dispatch_queue_t>(self));
  return self;
}

- (oneway void)release {
  dispatch_release(reinterpret_cast<dispatch_queue_t>(self));
}

- (NSUInteger)retainCount {
  return CountOf(self) + NSUInteger{1};
}

- (BOOL)_tryRetain {
  int count = CountOf(self);
  while (count >= 0 && count != INT_MAX && !CountOf(self).compare_exchange_weak(count, count + 1)) {
  }
  return count >= 0;
}

- (BOOL)_isDeallocating {
  return CountOf(self) < 0;
}

- (Class)class {
  return [OS_dispatch_object class];
}

- (Class)superclass {
  return [NSObject class];
}

- (BOOL)isKindOfClass:(Class)cls {
  return [[self class] isSubclassOfClass:cls];
}

- (BOOL)isMemberOfClass:(Class)cls {
  return cls == [self class];
}

- (BOOL)respondsToSelector:(SEL)selector {
  return class_respondsToSelector([self class], selector);
}

- (IMP)methodForSelector:(SEL)selector {
  return class_getMethodImplementation([self class], selector);
}

- (NSString*)description {
  return [NSString stringWithFormat:@"<OS_dispatch_object: %p>", static_cast<void*>(self)];
}

@end

namespace objc_layer {

DispatchObjects dispatch_objects;

void StartDispatchObjects() {
  _dispatch_begin_NSAutoReleasePool = objc_autoreleasePoolPush;
  _dispatch_end_NSAutoReleasePool = objc_autoreleasePoolPop;
  dispatch_objects.cls = [OS_dispatch_object class];
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t /*size*/, void* /*context*/) {
        // All the tables are in one segment, and the main queue's is among them.
        const uintptr_t table = *reinterpret_cast<uintptr_t*>(dispatch_get_main_queue());
        for (const ElfW(Phdr) & segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          const uintptr_t start = library->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || table - start >= segment.p_memsz) continue;
          dispatch_objects.library_start = start;
          dispatch_objects.library_size = segment.p_memsz;
          return 1;
        }
        return 0;
      },
      nullptr);
}

}  // namespace objc_layer
