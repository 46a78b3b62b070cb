#include <Block.h>
#include <dispatch/dispatch.h>
#include <objc/thr.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#include <tuple>

#include "runtime/objc/release_hook_gnu.h"
#include "runtime/objc/retained.h"
#include "sanitizers/annotations.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the libraries' names.
extern "C" int _dispatch_get_main_queue_handle_4CF();
extern "C" void _dispatch_main_queue_callback_4CF(void* message);
extern "C" void* _NSConcreteMallocBlock[32];
struct BlockCallbacks {
  size_t size;
  void (*retain)(id);
  void (*release)(id);
  void (*destruct)(id);
};
extern "C" void _Block_use_RR2(const BlockCallbacks* callbacks);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace bridge::objc {
namespace {

id RetainBlock(id self, SEL /*selector*/) {
  // Like Apple's, -retain leaves a stack block where it is.
  if (object_getClass(self) == reinterpret_cast<Class>(_NSConcreteMallocBlock)) _Block_copy(self);
  return self;
}

void ReleaseBlock(id self, SEL /*selector*/) { _Block_release(self); }

id CopyBlock(id self, SEL /*selector*/) { return static_cast<id>(_Block_copy(self)); }

// A block's first word points at storage that BlocksRuntime leaves empty. Filling that storage with
// a copy of a class makes blocks objects. The class is a root, because a method added to a
// superclass would free the dispatch table that the copies point at.
void MakeBlocksObjects() {
  const Class cls = objc_allocateClassPair(Nil, "BridgeBlock", 0);
  class_addMethod(cls, Selector<"retain">(), AsImplementation(RetainBlock), "@@:");
  class_addMethod(cls, Selector<"release">(), AsImplementation(ReleaseBlock), "v@:");
  class_addMethod(cls, Selector<"copy">(), AsImplementation(CopyBlock), "@@:");
  class_addMethod(cls, Selector<"copyWithZone:">(), AsImplementation(CopyBlock), "@@:^v");
  for (const char* name :
       {"autorelease", "class", "description", "hash",
        "isEqual:", "isKindOfClass:", "isMemberOfClass:", "isProxy",
        "respondsToSelector:", "methodForSelector:", "methodSignatureForSelector:", "self"}) {
    Method method = class_getInstanceMethod(ClassNamed<"NSObject">(), sel_registerName(name));
    class_addMethod(cls, method_getName(method), method_getImplementation(method),
                    method_getTypeEncoding(method));
  }
  objc_registerClassPair(cls);
  class_getMethodImplementation(cls, Selector<"retain">());  // Installs the dispatch table.

  constexpr size_t kClassSize = 13 * sizeof(void*);  // GCC's struct objc_class.
  for (void** storage : {_NSConcreteStackBlock, _NSConcreteMallocBlock, _NSConcreteGlobalBlock}) {
    std::memcpy(static_cast<void*>(storage), static_cast<const void*>(cls), kClassSize);
  }
}

}  // namespace

// BlocksRuntime knows nothing of objects, so unlike Apple's it would not retain what a block
// captures.
void MakeBlocksRetainCaptures() {
  static const BlockCallbacks callbacks = {
      .size = sizeof(BlockCallbacks),
      .retain = [](id object) { std::ignore = Retained::Retain(object).Leak(); },
      .release = [](id object) { Retained::Adopt(object); },
      .destruct = [](id /*block*/) {}};
  _Block_use_RR2(&callbacks);
}

void InitializeBackEnd() {
  // GNUstep's +initialize methods drop some of the objects that they make.
  const sanitizers::IgnoreLeaks gnustep_start_up;
  // Until it is told of a second thread, libobjc frees dispatch tables that others may be reading.
  objc_thread_add();
  SendToClass<"NSObject", "class">();
  InstallReleaseHook();
  const AutoreleasePool pool;
  SendToClass<"NSThread", "currentThread">();
  for (const char* name : {"NSArray", "NSData", "NSDate", "NSDictionary", "NSException", "NSNull",
                           "NSNumber", "NSSet", "NSString"}) {
    Send<"class">(AsObject(objc_lookUpClass(name)));
  }
  MakeBlocksObjects();
  MakeBlocksRetainCaptures();
  _dispatch_get_main_queue_handle_4CF();
}

IMP Dispatcher(id receiver, SEL selector, bool /*returns_in_memory*/) {
  return objc_msg_lookup(receiver, selector);
}

bool IsTaggedPointer(id /*object*/) { return false; }

bool IsBlock(id object) {
  const void* isa = object_getClass(object);
  return isa == _NSConcreteMallocBlock || isa == _NSConcreteStackBlock ||
         isa == _NSConcreteGlobalBlock;
}

bool IsConstant(id object) { return object_getClass(object) == ClassNamed<"NSConstantString">(); }

void* PushAutoreleasePool() { return SendToClass<"NSAutoreleasePool", "new">(); }

void PopAutoreleasePool(void* pool) { Send<"release", void>(static_cast<id>(pool)); }

std::vector<Property> DeclaredProperties(Class /*cls*/) { return {}; }

// GNUstep's run loop does not drain the main queue, so this takes CoreFoundation's part.
bool RunMainQueue(Waiting waiting) {
  pollfd handle = {.fd = _dispatch_get_main_queue_handle_4CF(), .events = POLLIN, .revents = 0};
  if (poll(&handle, 1, waiting == Waiting::kNever ? 0 : -1) <= 0) return false;
  eventfd_t signals = 0;
  eventfd_read(handle.fd, &signals);
  const AutoreleasePool pool;
  _dispatch_main_queue_callback_4CF(nullptr);
  return true;
}

bool IsMainThread() { return syscall(SYS_gettid) == getpid(); }

uintptr_t StackEnd() {
  pthread_attr_t attributes;
  void* end = nullptr;
  size_t size = 0;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &end, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(end);
}

}  // namespace bridge::objc
