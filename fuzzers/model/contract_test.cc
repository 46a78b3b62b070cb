// The model under contracts that no built-in mode has. Each test plays one behaviour under two
// contracts: it is a finding only under the one that promises otherwise.

#include <gtest/gtest.h>

#include <string>

#include "fuzzers/case/calls.h"
#include "fuzzers/model/test_support.h"

namespace bridgefuzz {
namespace {

using enum Promises::Keeping;

Contract Promising(const Promises& promises) { return {CapabilitySet::All(), promises}; }

class ContractTest : public ModelTest {
 protected:
  // Native code owns `a`, which has been given `use`, and whose wrapper a collection now takes.
  std::string LoseWrapper(const Promises& promises, const std::string& use) {
    Start(Promising(promises),
          "main new a plain\nmain retain a\n" + use + "\nmain drop a\nmain gc\nmain wrap a");
    PlayNew(kA);
    counts_[kA] = 2;
    Play({});
    PlayQuietly(2);
    counts_[kA] = 1;
    holdings_.wrappers = 0;
    return Play({kFull, kDone});
  }
};

TEST_F(ContractTest, StateMustSurviveOnlyInScope) {
  for (const Promises::Keeping keeping : {kByResurrection, kByRooting}) {
    EXPECT_EQ(LoseWrapper({.scope = Promises::Scope::kAll, .keeping = keeping}, "main set a 1"),
              "state");
    EXPECT_EQ(LoseWrapper({.scope = Promises::Scope::kNobody, .keeping = keeping}, "main set a 1"),
              "");
    EXPECT_EQ(PlayRewrap(Handed(kA, 2)), "");
  }
}

TEST_F(ContractTest, AWeakEntryOutlivesItsWrapperOnlyIfItKeysOnTheObject) {
  using enum Promises::WeakKey;
  for (const Promises::WeakKey key : {kWrapper, kObject}) {
    ASSERT_EQ(LoseWrapper({Promises::Scope::kAll, kByMirroring, key}, "main weakmap-set a"), "");
    EXPECT_EQ(PlayRewrap(Handed(kA, 2)), key == kObject ? "weak-collection" : "");
  }
}

TEST_F(ContractTest, AMirroredWrapperShowsItsStateAndItsOwnEntries) {
  for (const bool in_weak_map : {true, false}) {
    Start(Promising({Promises::Scope::kAll, kByMirroring}),
          "main new a plain\nmain set a 7\nmain weakmap-set a\nmain wrap a");
    PlayNew(kA);
    PlayQuietly(2);
    Sighting sighting = Handed(kA, 1);
    sighting.value = 7;
    sighting.in_weak_map = in_weak_map;
    EXPECT_EQ(Play({sighting}), in_weak_map ? "" : "weak-collection");
  }
}

TEST_F(ContractTest, AnyThreadMayReleaseUnlessOneIsPromised) {
  using enum Promises::ReleaseThread;
  for (const Promises::ReleaseThread thread : {kAny, kHome}) {
    StartDropped(Promising({.release_thread = thread}), "bg1 gc");
    holdings_ = {};
    EXPECT_EQ(Play({kFull, Died(kA), kDone}), thread == kHome ? "dealloc-thread" : "");

    StartDropped(Promising({.release_thread = thread}), "bg1 gc\nbg2 gc");
    holdings_ = {.pending_releases = 1};
    ASSERT_EQ(Play({kFull, kDone}), "");
    holdings_ = {};
    EXPECT_EQ(Play({kFull, Died(kA), kDone}), thread == kHome ? "dealloc-thread" : "");
  }
}

TEST_F(ContractTest, ALateReleaseMayWaitForOneTurnAndNoLonger) {
  using enum Promises::ReleaseTime;
  for (const Promises::ReleaseTime time : {kAtOnce, kByNextTurn}) {
    StartDropped(Promising({.release_time = time}), "main gc\nmain turn");
    holdings_ = {.pending_releases = 1};
    EXPECT_EQ(Play({kFull, kDone}), time == kAtOnce ? "dealloc-thread" : "");
  }
  EXPECT_EQ(Play({}), "leak");
}

TEST_F(ContractTest, GarbageMustBeFoundByThePromisedCollection) {
  StartDropped(Promising({.collections_to_release = 2}), "main gc\nmain gc");
  EXPECT_EQ(Play({kFull, kDone}), "");
  EXPECT_EQ(Play({kFull, kDone}), "leak");

  Start(Promising({.collections_to_release = 2}),
        "main new a plain\nmain gc\nmain drop a\nmain gc");
  PlayNew(kA);
  Play({kFull, kDone});
  PlayQuietly(1);
  EXPECT_EQ(Play({kFull, kDone}), "");
}

TEST_F(ContractTest, AWrapperHoldsThePromisedRetains) {
  for (const int count : {2, 3}) {
    Start(Promising({.retains_per_wrapper = 2}), "main new a plain\nmain retain a");
    ASSERT_EQ(PlayNew(kA), "");
    counts_[kA] = count;
    EXPECT_EQ(Play({}), count == 3 ? "" : "retain-count");
  }
}

TEST_F(ContractTest, WhatABridgeCannotShowIsNotChecked) {
  for (const bool shows : {true, false}) {
    const Contract contract = {shows ? CapabilitySet::All() : CapabilitySet{}};
    StartDropped(contract, "main turn");
    holdings_ = {};
    EXPECT_EQ(Play({}), shows ? "state" : "");

    StartDropped(contract, "");
    model_->Observe({{}, CounterRead{kFirstRuntime, Counter::kCollected, 5}});
    model_->CheckCounters(kFirstRuntime);
    EXPECT_EQ(Failed(), shows ? "stats" : "");
  }
}

TEST_F(ContractTest, TheLedgerFindsALeakWithoutACensus) {
  StartDropped(Contract{}, "main gc");
  EXPECT_EQ(Play({kFull, kDone}), "retain-count");

  Start(Contract{}, "");
  process_ = {.retains = 1};
  EXPECT_TRUE(model_->IsClean(*this));
  process_ = {.fixtures = 1};
  EXPECT_FALSE(model_->IsClean(*this));
}

TEST_F(ContractTest, SkipsWhatTheBridgeCannotDo) {
  const auto reason = [this](const std::string& line) {
    StartDropped(Contract{}, line);
    const Operation& last = input_.operations.back();
    return model_->WhySkipped(last, kFirstRuntime, {last.thread});
  };
  EXPECT_EQ(reason("bg1 gc"), "the bridge has no JS on background threads");
  EXPECT_EQ(reason("main new b extended"), "the bridge has no subclasses");
  EXPECT_EQ(reason("main start-worker w"), "the bridge has no workers");
  EXPECT_EQ(reason("main release-counterpart a"), "the bridge has no explicit release");
  EXPECT_EQ(reason("bg1 retain a"), "");

  StartDropped(Contract{}, "together\nbg1 retain a\nbg2 retain a\nend");
  EXPECT_EQ(model_->WhyNotTogether(Group()), "the bridge has no schedule points");
}

TEST_F(ContractTest, HasARuleForEveryOperationThatMayBeInAGroup) {
  StartDropped(Promising({}), "");
  for (const OperationSpec& spec : AllOperations()) {
    if (IsCall({spec.opcode})) continue;  // ProjectRulesTest's.
    const Frame line = {Action{spec.opcode}, kFirstRuntime, {}};
    EXPECT_EQ(model_->WhyNotTogether({&line, 1}).find("no rule") == std::string::npos,
              spec.traits.Has(Trait::kConcurrent))
        << Usage(spec);
  }
}

}  // namespace
}  // namespace bridgefuzz
