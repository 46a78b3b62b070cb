#include "objc_layer/blocks.h"

#import <Foundation/NSObject.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>

#include "objc_layer/entry_points.h"
#include "objc_layer/gnu_runtime.h"
#include "objc_layer/side_table.h"

// BlocksRuntime's private interface, which Apple's runtime uses too.
struct BlockCallbacks {
  size_t size;
  id (*retain)(id);
  void (*release)(id);
  void (*destruct)(id);
};
extern "C" void _Block_use_RR2(const BlockCallbacks* callbacks);
extern "C" bool _Block_tryRetain(const void* block);
extern "C" bool _Block_isDeallocating(const void* block);

// BlocksRuntime's ends by jumping to free(), which TSan would take for a call by its caller. It
// would then miss the order that the block's count gives, and report a race with the block's last
// run.
void _Block_release(const void* block) { DISPLACED(_Block_release)(block); }

@implementation NSBlock

- (bool)isOnHeap {
  return object_getClass(self) == reinterpret_cast<Class>(_NSConcreteMallocBlock);
}

- (id)copy {
  return objc_retainBlock(self);
}

- (id)copyWithZone:(NSZone*)zone {
  return objc_retainBlock(self);
}

// A block on the stack stays there, and nothing counts its references.
- (id)retain {
  return [self isOnHeap] ? objc_retainBlock(self) : self;
}

- (oneway void)release {
  _Block_release(self);
}

- (id)autorelease {
  return [self isOnHeap] ? [super autorelease] : self;
}

- (NSUInteger)retainCount {
  return 1;
}

- (BOOL)_tryRetain {
  return ![self isOnHeap] || _Block_tryRetain(self);
}

- (BOOL)_isDeallocating {
  return _Block_isDeallocating(self);
}

@end

namespace objc_layer {
namespace {

// A block's isa is the address of storage that BlocksRuntime leaves empty for a class.
void RegisterClassAt(void* storage, const char* name) {
  const Class draft = objc_allocateClassPair([NSBlock class], name, 0);
  std::memcpy(storage, static_cast<void*>(draft), offsetof(gnu::ClassRecord, abi_version));
  std::free(static_cast<void*>(draft));
  objc_registerClassPair(static_cast<Class>(storage));
}

void Destruct(id block) {
  ReleaseAssociatedObjects(block);
  ClearWeakReferences(block);
}

}  // namespace

void StartBlocks() {
  RegisterClassAt(static_cast<void*>(_NSConcreteStackBlock), "__NSStackBlock__");
  RegisterClassAt(static_cast<void*>(_NSConcreteMallocBlock), "__NSMallocBlock__");
  RegisterClassAt(static_cast<void*>(_NSConcreteGlobalBlock), "__NSGlobalBlock__");
  static const BlockCallbacks callbacks = {sizeof(callbacks), objc_retain, objc_release, Destruct};
  _Block_use_RR2(&callbacks);
}

}  // namespace objc_layer
