#include "fuzzers/executor/ledger.h"

#include <execinfo.h>

#include <algorithm>
#include <array>
#include <utility>

#include "fuzzers/scheduling/threads.h"
#include "project/loader.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

void* ProjectSite() {
  std::array<void*, 48> frames = {};
  auto* const end = frames.begin() + backtrace(frames.data(), frames.size());
  auto* const found = std::find_if(frames.begin(), end, IsProjectCode);
  return found == end ? nullptr : *found;
}

struct Guard {
  explicit Guard(std::mutex& mutex) : lock(mutex) {}

  sanitizers::Unseen unseen;
  std::scoped_lock<std::mutex> lock;
};

}  // namespace

Ledger& Ledger::Get() {
  // Never destroyed: pool threads may still release fixtures while the process exits.
  static auto* const ledger = new Ledger;
  return *ledger;
}

void Ledger::Append(decltype(Event::what) what) {
  const auto stack = script_stacks_.find(std::this_thread::get_id());
  entries_.push_back({{CurrentPlace(), std::move(what)},
                      stack == script_stacks_.end() ? std::string() : stack->second});
}

void Ledger::Record(decltype(Event::what) what) {
  const Guard guard(mutex_);
  Append(std::move(what));
}

std::vector<Ledger::Entry> Ledger::Take() {
  const Guard guard(mutex_);
  return std::exchange(entries_, {});
}

std::string Ledger::ExchangeScriptStack(std::string stack) {
  const Guard guard(mutex_);
  return std::exchange(script_stacks_[std::this_thread::get_id()], std::move(stack));
}

void Ledger::Track(const void* object, NameId name) {
  const Guard guard(mutex_);
  names_[object] = name;
  addresses_[name] = const_cast<void*>(object);
  Append(NativeCall{LedgerEntry::Kind::kMade, name});
}

void Ledger::RecordCall(const void* object, LedgerEntry::Kind kind) {
  const Guard guard(mutex_);
  const auto found = names_.find(object);
  if (found == names_.end()) return;
  Append(NativeCall{kind, found->second});
  if (finds_sites_.load(std::memory_order_relaxed)) entries_.back().site = ProjectSite();
}

void Ledger::Forget(const void* object) {
  const Guard guard(mutex_);
  if (const auto entry = names_.extract(object)) addresses_.erase(entry.mapped());
}

NameId Ledger::NameOf(const void* object) {
  const Guard guard(mutex_);
  const auto found = names_.find(object);
  return found == names_.end() ? kStranger : found->second;
}

void* Ledger::AddressOf(NameId name) {
  const Guard guard(mutex_);
  const auto found = addresses_.find(name);
  return found == addresses_.end() ? nullptr : found->second;
}

std::vector<void*> Ledger::Clear() {
  const Guard guard(mutex_);
  std::vector<void*> tracked;
  for (const auto& [name, address] : addresses_) tracked.push_back(address);
  names_.clear();
  addresses_.clear();
  entries_.clear();
  script_stacks_.clear();
  return tracked;
}

}  // namespace bridgefuzz
