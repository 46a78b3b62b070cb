#include "host/main_thread_check.h"

#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <objc/runtime.h>
#include <pthread.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "fuzzers/case/catalog.h"
#include "fuzzers/scheduling/stacks.h"
#include "project/loader.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

struct Watch {
  // These do not change once scripts run.
  pthread_t main_thread = {};
  std::filesystem::path record;
  // Each class that is marked, with the -dealloc that the hook has displaced, if any.
  std::map<Class, IMP> marked;

  std::mutex mutex;
  std::set<Class> failed;
};

// Never destroyed: pool threads may still release objects while the process exits.
Watch& TheWatch() {
  static auto* const watch = new Watch;
  return *watch;
}

// The catalog has the last word, but leaves out the classes that no case can make. A script can.
std::set<std::string> MarkedClassNames() {
  std::set<std::string> names;
  for (const api::Interface& declared : LoadProject().api.classes) {
    if (declared.is_main_actor) names.insert(declared.name);
  }
  for (const ProjectClass& listed : TheCatalog().classes) {
    if (listed.main_thread_only) {
      names.insert(listed.name);
    } else {
      names.erase(listed.name);
    }
  }
  return names;
}

// Of a class and its ancestors, the marked ones that are nearest to it and furthest from it.
struct MarkedAncestors {
  Class nearest = Nil;
  Class furthest = Nil;
};

MarkedAncestors MarkedAncestorsOf(Class cls) {
  MarkedAncestors found;
  for (; cls != Nil; cls = class_getSuperclass(cls)) {
    if (!TheWatch().marked.contains(cls)) continue;
    if (found.nearest == Nil) found.nearest = cls;
    found.furthest = cls;
  }
  return found;
}

void RecordBreach(Class cls) {
  Watch& watch = TheWatch();
  const std::scoped_lock lock(watch.mutex);
  if (!watch.failed.insert(cls).second) return;
  fmt::print(stderr, "a main-thread-only {} was deallocated on a background thread\n",
             class_getName(cls));
  if (watch.record.empty()) return;
  std::ofstream(watch.record, std::ios::app) << class_getName(cls) << '\n' << CaptureOwnStack();
}

// Only the furthest marked ancestor has this hook, so an object passes through it once, and its
// class tells where to go on. An IMP has whatever C++ type its author gave it.
[[clang::no_sanitize("function")]] void CheckedDealloc(id self, SEL selector) {
  const Watch& watch = TheWatch();
  sanitizers::HandedOver(&watch);  // Through the Objective-C runtime.
  const auto [nearest, hooked] = MarkedAncestorsOf(object_getClass(self));
  if (pthread_equal(pthread_self(), watch.main_thread) == 0) RecordBreach(nearest);

  IMP next = watch.marked.at(hooked);
  if (next == nullptr) next = class_getMethodImplementation(class_getSuperclass(hooked), selector);
  reinterpret_cast<void (*)(id, SEL)>(reinterpret_cast<void*>(next))(self, selector);
}

}  // namespace

void StartMainThreadCheck(const std::filesystem::path& record) {
  Watch& watch = TheWatch();
  watch.main_thread = pthread_self();
  watch.record = record;
  for (const std::string& name : MarkedClassNames()) {
    if (Class cls = objc_lookUpClass(name.c_str())) {
      watch.marked[cls] = nullptr;
    } else if (std::ranges::count(LoadProject().api.classes, name, &api::Interface::name) == 0) {
      // Only a header may declare a class that nothing defines.
      RefuseProject(
          fmt::format("classes.{}: neither the native sources nor Foundation define it", name));
    }
  }

  SEL dealloc = sel_registerName("dealloc");
  for (auto& [cls, displaced] : watch.marked) {
    if (MarkedAncestorsOf(cls).furthest != cls) continue;
    Method method = class_getInstanceMethod(cls, dealloc);
    if (method != class_getInstanceMethod(class_getSuperclass(cls), dealloc)) {
      displaced = method_getImplementation(method);
    }
    sanitizers::HandOver(&watch);
    class_replaceMethod(cls, dealloc,
                        reinterpret_cast<IMP>(reinterpret_cast<void*>(CheckedDealloc)),
                        method_getTypeEncoding(method));
  }
}

bool MainThreadCheckHasFailed() {
  const std::scoped_lock lock(TheWatch().mutex);
  return !TheWatch().failed.empty();
}

}  // namespace bridgefuzz
