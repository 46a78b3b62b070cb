#ifndef RUNTIME_LIFETIME_STRATEGY_H_
#define RUNTIME_LIFETIME_STRATEGY_H_

#include <memory>

#include "runtime/lifetime/wrapper.h"
#include "runtime/threading/census.h"
#include "runtime/threading/realm.h"

namespace bridge {

class Lifetime;

// What one lifetime mode decides: which wrappers it looks after, and when each may be collected.
// The runtime's Lifetime owns it, and calls it under the Locker.
class Strategy {
 public:
  Strategy() = default;
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  // Whether instances of `cls` are in scope, tagged pointers and blocks aside.
  virtual bool Covers(Class cls) const = 0;

  // The methods that a new subclass of `superclass` needs for this mode.
  virtual std::vector<objc::MethodDefinition> SubclassMethods(Class /*superclass*/) const {
    return {};
  }

  // Prepares the template for wrappers of a class that it covers.
  virtual void PrepareTemplate(v8::Local<v8::ObjectTemplate> /*wrappers*/) const {}

  // Takes charge of a new wrapper, whose handle is strong.
  virtual void Adopt(const IsolateLock& lock, Wrapper& wrapper) = 0;

  // A wrapper with `reports_crossing` passes between JavaScript and native code, either way.
  virtual void Cross(const IsolateLock& /*lock*/, Wrapper& /*wrapper*/) {}

  // A wrapper in scope is being retired while scripts may still hold `host`. This is within a
  // collection only if the strategy's own weak callback kept the handle.
  virtual void Retire(const IsolateLock& /*lock*/, v8::Local<v8::Object> /*host*/) {}

  virtual void BeforeCollection(const IsolateLock& /*lock*/, Collection /*kind*/) {}

  // Finishes what it has put off. It is called as each entry ends, and before a wrapper is released
  // explicitly or a collection is forced.
  virtual void CatchUp(const IsolateLock& /*lock*/) {}

  // Outside any collection, and before the next pending release is made.
  virtual void BeforeRelease(const IsolateLock& /*lock*/) {}

  virtual Occupancy CountStates(const IsolateLock& /*lock*/) const { return {}; }
};

bool ScopeIncludes(LifetimeScope scope, Class cls);

std::unique_ptr<Strategy> MakeResurrectingStrategy(Lifetime& lifetime);
std::unique_ptr<Strategy> MakeRootedStrategy(Lifetime& lifetime, LifetimeScope scope);
std::unique_ptr<Strategy> MakeCanaryStrategy(Lifetime& lifetime, LifetimeScope scope);

}  // namespace bridge

#endif  // RUNTIME_LIFETIME_STRATEGY_H_
