// Forwarding, invocations and their signatures. _objc_msgForward is in send_ARCHITECTURE.S.

#include "objc_layer/forwarding.h"

#import <Foundation/NSInvocation.h>
#import <Foundation/NSMethodSignature.h>
#include <objc/runtime.h>

#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "objc_layer/gnu_runtime.h"
#include "objc_layer/spin_lock.h"

// GNUstep sets it. It gives a function that packs a message up and sends -forwardInvocation:.
extern "C" IMP (*__objc_msg_forward2)(id receiver, SEL selector);

// GCC's runtime has a selector for each type that a name is used with. Apple's has one, so programs
// compare them by address.
extern "C" SEL UntypedSelector(id /*receiver*/, SEL selector) {
  return selector == nullptr ? nullptr : sel_registerName(sel_getName(selector));
}

extern "C" IMP ForwarderOf(id receiver, SEL selector) {
  return __objc_msg_forward2(receiver, selector);
}

// These two send a message again, to the result of ForwardingTarget().
extern "C" void RedirectMessage();
extern "C" void RedirectMessage_stret();

extern "C" id ForwardingTarget(id receiver, SEL selector) {
  if (!class_respondsToSelector(object_getClass(receiver), @selector(forwardingTargetForSelector:)))
    return nil;
  const id target = [receiver forwardingTargetForSelector:UntypedSelector(nil, selector)];
  return target == receiver ? nil : target;
}

extern "C" const char* sel_getTypeEncoding(SEL selector);
extern "C" int objc_sizeof_type(const char* type);

void objc_layer::StartForwarding() {
  static const auto by_invocation = __objc_msg_forward2;
  __objc_msg_forward2 = [](id receiver, SEL selector) {
    const id target = ForwardingTarget(receiver, selector);
    if (target == nil) return by_invocation(receiver, selector);
    const Method method = class_getInstanceMethod(object_getClass(target), selector);
    const char* types =
        method != nullptr ? method_getTypeEncoding(method) : sel_getTypeEncoding(selector);
    constexpr int kLargestInRegisters = 16;
    const bool stret =
        types != nullptr && *types == _C_STRUCT_B && objc_sizeof_type(types) > kLargestInRegisters;
    return reinterpret_cast<IMP>(
        reinterpret_cast<void*>(stret ? RedirectMessage_stret : RedirectMessage));
  };
}

// GCC's takes a block, "@?", for an object and then an unknown type.
extern "C" const char* objc_skip_typespec(const char* type) {
  const char* end = DISPLACED(objc_skip_typespec)(type);
  return end[-1] == _C_ID && *end == _C_UNDEF ? end + 1 : end;
}

@implementation NSInvocation (Forwarding)

- (SEL)selector {
  void* typed = nullptr;  // GCC has compiled the class, so clang cannot link to its ivars.
  object_getInstanceVariable(self, "_selector", &typed);
  return UntypedSelector(nil, static_cast<SEL>(typed));
}

@end

// A block's signature names classes in quotes, and gives the signatures of blocks in angle
// brackets. GNUstep can read neither.
static std::string WithoutDetails(std::string_view types) {
  std::string plain;
  bool quoted = false;
  int depth = 0;
  for (const char letter : types) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (!quoted && (letter == '<' || letter == '>')) {
      depth += letter == '<' ? 1 : -1;
    } else if (!quoted && depth == 0) {
      plain += letter;
    }
  }
  return plain;
}

@interface NSMethodSignature (GNUstep)
- (id)_initWithObjCTypes:(const char*)types;
@end

@implementation NSMethodSignature (Forwarding)

// Each is kept for good, as in later versions of GNUstep. Programs for macOS keep signatures
// without retaining them.
+ (NSMethodSignature*)signatureWithObjCTypes:(const char*)types {
  if (types == nullptr) return nil;
  static objc_layer::SpinLock lock;
  static auto* const signatures = new std::map<std::string, NSMethodSignature*, std::less<>>();
  const std::lock_guard guard(lock);
  const auto found = signatures->find(types);
  if (found != signatures->end()) return found->second;
  return (*signatures)[types] = [[self alloc] _initWithObjCTypes:WithoutDetails(types).c_str()];
}

@end
