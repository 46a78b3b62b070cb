#ifndef BRIDGES_BUILTIN_NATIVE_SIDE_H_
#define BRIDGES_BUILTIN_NATIVE_SIDE_H_

#include <functional>
#include <map>
#include <memory>

#include "fuzzers/model/world.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

// The native code of one run of a case. There is one at a time, which lines use in turn.
class NativeSide {
 public:
  // `run_hook` is called from the -dealloc of an object that has an `on-dealloc` line. It returns
  // whether it ran that line's operation.
  NativeSide(const World& world, std::function<bool(NameId)> run_hook);
  NativeSide(const NativeSide&) = delete;
  NativeSide& operator=(const NativeSide&) = delete;
  // Objects that are still alive, as after a failure, become immortal and leave the ledger.
  ~NativeSide();

  // Once, before the first case.
  static void Prepare();
  static NativeSide& Current();
  static int FixturePopulation();

  // Returns false, having done nothing, if the action is a script's.
  bool Perform(const Action& action);

  Shape ShapeOf(NameId name) const { return world_.objects[name].shape; }
  void* AddressOf(NameId name) const;
  int RetainCount(NameId name) const;
  // The latest `invoke` or `script` line, whose operands the driver asks for.
  const Action& call() const { return call_; }
  bool IsEntrusted(NameId name) const { return world_.objects[name].entrusted; }
  size_t NameCount() const { return world_.objects.size(); }
  bool RunHook(NameId name) { return run_hook_(name); }

  // Takes one ownership of the value's block or adapter, which a script has passed as `passed`.
  // Returns whether that is the one that native code had, if it had one.
  bool Keep(NameId name, void* passed);

 private:
  bool PerformInPool(const Action& action);
  void Own(NameId owner, NameId owned);
  void Disown(NameId owner, NameId owned);
  Reply Use(NameId name) const;

  const World& world_;
  const std::function<bool(NameId)> run_hook_;
  Action call_;
  std::map<NameId, void*> counterparts_;  // Of values. Valid while the model has them alive.
  std::map<NameId, std::unique_ptr<bridge::WeakObject>> weak_references_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_NATIVE_SIDE_H_
