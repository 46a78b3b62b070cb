#ifndef FUZZERS_EXECUTOR_LEDGER_H_
#define FUZZERS_EXECUTOR_LEDGER_H_

#include <atomic>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "fuzzers/model/observations.h"

namespace bridgefuzz {

// What fixtures and scripts have observed, in one order, and which object each name stands for.
// Any thread may use it, also under a lock of the bridge: its own lock is a leaf, and hidden
// from TSan.
class Ledger {
 public:
  struct Entry {
    Event event;
    std::string js_stack = {};
    void* site = nullptr;  // The innermost return address in a project's code, if any.
  };

  static Ledger& Get();

  void Record(decltype(Event::what) what);
  std::vector<Entry> Take();
  // The calling thread's entries carry this until it changes. Returns the one before.
  std::string ExchangeScriptStack(std::string stack);

  // Whether calls are recorded with their sites, which takes a walk of the stack.
  void FindSites(bool finds) { finds_sites_.store(finds, std::memory_order_relaxed); }

  // Records the object as made. It keeps its name until Forget().
  void Track(const void* object, NameId name);
  // Does nothing if the object has no name.
  void RecordCall(const void* object, LedgerEntry::Kind kind);
  void Forget(const void* object);

  NameId NameOf(const void* object);  // Or kStranger.
  void* AddressOf(NameId name);       // Or null.

  // Forgets everything, and returns the objects that were still tracked.
  std::vector<void*> Clear();

 private:
  void Append(decltype(Event::what) what);

  std::atomic<bool> finds_sites_ = false;
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::unordered_map<std::thread::id, std::string> script_stacks_;
  std::unordered_map<const void*, NameId> names_;
  std::unordered_map<NameId, void*> addresses_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_LEDGER_H_
