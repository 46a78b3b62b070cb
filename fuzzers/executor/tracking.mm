#include "fuzzers/executor/tracking.h"

#import <Foundation/Foundation.h>
#include <ffi.h>

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "fuzzers/executor/ledger.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

using Call = LedgerEntry::Kind;

struct Hook {
  Class cls;
  Call call;
  IMP own;  // Null if the class inherits the method.
};

// Never destroyed: pool threads may still release objects while the process exits.
struct State {
  std::mutex mutex;
  std::map<Class, std::array<Hook, 3>> hooks;
  std::map<id, std::vector<id>> retained_for;
};
State& TheState() {
  static auto* const state = new State;
  return *state;
}

// A subclass and its superclass may both be tracked, and one call then passes through two hooks.
struct Passage {
  bool operator==(const Passage&) const = default;
  id object = nil;
  Call call = Call::kMade;
};
thread_local Passage innermost;

std::vector<id> TakeRetainedFor(id owner) {
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(TheState().mutex);
  auto entry = TheState().retained_for.extract(owner);
  return entry ? std::move(entry.mapped()) : std::vector<id>();
}

// An IMP has whatever C++ type its author gave it, which the calling convention does not see.
[[clang::no_sanitize("function")]] void Intercept(ffi_cif* /*interface*/, void* result,
                                                  void** arguments, void* context) {
  sanitizers::HandedOver(context);  // Through the Objective-C runtime.
  const Hook& hook = *static_cast<const Hook*>(context);
  id self = *static_cast<id*>(arguments[0]);
  SEL selector = *static_cast<SEL*>(arguments[1]);
  const Passage outer = std::exchange(innermost, {self, hook.call});
  std::vector<id> retained;
  if (outer != innermost) Ledger::Get().RecordCall(self, hook.call);
  if (hook.call == Call::kDeallocated) {
    Ledger::Get().Forget(self);
    retained = TakeRetainedFor(self);
  }

  void* method = reinterpret_cast<void*>(
      hook.own != nullptr ? hook.own
                          : class_getMethodImplementation(class_getSuperclass(hook.cls), selector));
  if (hook.call == Call::kRetained) {
    *static_cast<id*>(result) = reinterpret_cast<id (*)(id, SEL)>(method)(self, selector);
  } else {
    reinterpret_cast<void (*)(id, SEL)>(method)(self, selector);
  }
  innermost = outer;
  for (id object : retained) [object release];
}

IMP MakeImplementation(Hook& hook) {
  static std::array<ffi_type*, 2> parameters = {&ffi_type_pointer, &ffi_type_pointer};
  static ffi_cif interface = [] {
    ffi_cif made;
    ffi_prep_cif(&made, FFI_DEFAULT_ABI, parameters.size(), &ffi_type_pointer, parameters.data());
    return made;
  }();
  void* code = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code));
  ffi_prep_closure_loc(closure, &interface, Intercept, &hook, code);
  return reinterpret_cast<IMP>(code);
}

void Install(Hook& hook, SEL selector) {
  Method method = class_getInstanceMethod(hook.cls, selector);
  const bool inherited = method == class_getInstanceMethod(class_getSuperclass(hook.cls), selector);
  if (!inherited) hook.own = method_getImplementation(method);
  sanitizers::HandOver(&hook);
  // GCC's class_replaceMethod() would change the superclass.
  if (inherited) {
    class_addMethod(hook.cls, selector, MakeImplementation(hook), method_getTypeEncoding(method));
  } else {
    method_setImplementation(method, MakeImplementation(hook));
  }
}

}  // namespace

void TrackInstances(Class cls) {
  std::unique_lock lock(TheState().mutex);
  const auto [entry, is_new] =
      TheState().hooks.try_emplace(cls, std::to_array<Hook>({{cls, Call::kRetained, nullptr},
                                                             {cls, Call::kReleased, nullptr},
                                                             {cls, Call::kDeallocated, nullptr}}));
  lock.unlock();
  if (!is_new) return;
  Install(entry->second[0], sel_registerName("retain"));
  Install(entry->second[1], sel_registerName("release"));
  Install(entry->second[2], sel_registerName("dealloc"));
  // In GCC's runtime only adding a method reaches the subclasses that are already in use.
  class_addMethod(cls, sel_registerName(".fuzzTracked"),
                  class_getMethodImplementation(cls, @selector(self)), "@@:");
}

void RetainForLifeOf(id owner, id object) {
  [object retain];
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(TheState().mutex);
  TheState().retained_for[owner].push_back(object);
}

}  // namespace bridgefuzz
