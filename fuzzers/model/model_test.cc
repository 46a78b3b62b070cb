// Plays the bridge's part by hand, rightly and wrongly, to show that each check can fail.

#include "fuzzers/model/model.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fuzzers/model/closing.h"
#include "fuzzers/model/test_support.h"

namespace bridgefuzz {
namespace {

TEST_F(ModelTest, RetainCountIsOwnersPlusOne) {
  for (const int count : {1, 2, 3}) {
    Start(Mode::kResurrecting, "main new a plain\nbg1 retain a");
    PlayNew(kA);
    counts_[kA] = count;
    EXPECT_EQ(Play({}), count == 2 ? "" : "retain-count");
  }
}

TEST_F(ModelTest, EarlyDeallocUnderAWrapperOrAnOwner) {
  Start(Mode::kRootedAll, "main new a plain\nmain gc");
  PlayNew(kA);
  EXPECT_EQ(Play({kFull, Died(kA), kDone}), "early-dealloc");

  Start(Mode::kRootedAll, "main create a");
  EXPECT_EQ(Play({Made(kA), Died(kA)}), "early-dealloc");
}

TEST_F(ModelTest, NoReleaseAsksForTheLocker) {
  for (const bool asks : {false, true}) {
    Start(Mode::kRootedAll, "main create a\nbg1 release a");
    counts_[kA] = 1;
    Play({Made(kA)});
    EXPECT_EQ(asks ? Play({LockerWanted{}, Died(kA)}) : Play({Died(kA)}),
              asks ? "locker-wait" : "");
  }
}

TEST_F(ModelTest, NewThrowsExactlyIfItsInitializerFails) {
  for (const Status status : {Status::kReturned, Status::kError}) {
    Start(Mode::kRootedAll, "main construct a constructor failing native plain none");
    EXPECT_EQ(Play({Made(kA), Died(kA), Reply{status}}), status == Status::kError ? "" : "result");
    Start(Mode::kRootedAll, "main construct a alloc-init failing native plain none");
    EXPECT_EQ(Play({Made(kA), Died(kA), Reply{status}}), status == Status::kError ? "result" : "");
  }
}

TEST_F(ModelTest, ADiscardedReceiverMayHaveAWrapperUntilAFullCollection) {
  for (const int wrappers : {1, 2}) {
    Start(Mode::kRootedAll, "main construct a constructor swapping super extended none\nmain gc");
    holdings_.wrappers = 1;
    ASSERT_EQ(PlayNew(kA), "");
    holdings_.wrappers = wrappers;
    EXPECT_EQ(Play({kFull, kDone}), wrappers == 1 ? "" : "leak");
  }
}

TEST_F(ModelTest, FullCollectionMustFindGarbageAndYoungOneMay) {
  StartDropped(Mode::kRootedExtended, "main gc");
  EXPECT_EQ(Play({kFull, kDone}), "leak");

  StartDropped(Mode::kRootedExtended, "main gc minor\nmain gc minor");
  EXPECT_EQ(Play({kYoung, kDone}), "");
  holdings_.wrappers = 0;
  EXPECT_EQ(Play({kYoung, Died(kA), kDone}), "");
}

TEST_F(ModelTest, DeallocThreadGoesBothWays) {
  for (const std::string born : {"main", "bg2"}) {
    StartDropped(Mode::kResurrecting, "bg1 gc", born);
    holdings_ = {};
    EXPECT_EQ(Play({kFull, Died(kA), kDone}), born == "main" ? "dealloc-thread" : "");

    StartDropped(Mode::kResurrecting, "bg1 gc", born);
    holdings_ = {.pending_releases = 1};
    EXPECT_EQ(Play({kFull, kDone}), born == "main" ? "" : "dealloc-thread");
  }
}

TEST_F(ModelTest, SignatureTellsPathsApartAndNamesNothing) {
  StartDropped(Mode::kResurrecting, "bg1 gc");
  Play({kFull, Died(kA), kDone});
  const std::string collected = model_->failure()->signature;

  StartDropped(Mode::kCanaryAll, "bg3 gc minor");
  Play({kYoung, Died(kA), kDone});
  EXPECT_EQ(model_->failure()->signature, collected);

  Start(Mode::kResurrecting, "main new a plain\nbg1 release-counterpart a");
  PlayNew(kA);
  EXPECT_EQ(Play({Died(kA), kDone}), "dealloc-thread");
  EXPECT_NE(model_->failure()->signature, collected);
}

TEST_F(ModelTest, QueuedReleaseLeaksIfTheTurnLeavesIt) {
  StartDropped(Mode::kResurrecting, "bg1 gc\nmain turn");
  holdings_ = {.pending_releases = 1};
  Play({kFull, kDone});
  EXPECT_EQ(Play({}), "leak");
}

TEST_F(ModelTest, ATurnMayMakeAReleaseThatIsQueuedWhileItRuns) {
  const auto dies_on = [this](Thread thread, bool in_turn) {
    StartDropped(Mode::kCanaryExtended, "main turn");
    model_->BeginLine({});
    if (in_turn) model_->BeginTurn({});
    model_->Observe({{Thread::kBg1}, kYoung});
    model_->Observe({{thread}, Died(kA)});
    return Failed();
  };
  EXPECT_EQ(dies_on(Thread::kMain, true), "");
  EXPECT_EQ(dies_on(Thread::kBg1, true), "dealloc-thread");
  EXPECT_EQ(dies_on(Thread::kMain, false), "early-dealloc");
}

TEST_F(ModelTest, CycleIsExcusedOnlyUntilItIsBroken) {
  Start(Mode::kRootedAll, "main new a plain\nmain own a a\nmain drop a\nmain gc");
  PlayNew(kA);
  counts_[kA] = 2;
  PlayQuietly(2);
  EXPECT_EQ(Play({kFull, kDone}), "");
  ASSERT_EQ(CycleBreaking(model_->world()).size(), 1);
  model_->CheckClean(*this);
  EXPECT_EQ(Failed(), "leak");
}

TEST_F(ModelTest, BlockMustLiveExactlyWhileOwned) {
  for (const int blocks : {0, 1, 2}) {
    process_ = {};
    Start(Mode::kCanaryAll, "main value v function\nmain give v");
    Play({Handed(kA, 1)});
    process_.blocks = blocks;
    EXPECT_EQ(Play({Reply{.object = kA}}), (std::array{"early-dealloc", "", "leak"}[blocks]));
  }
}

TEST_F(ModelTest, IdentityAllowsOneWrapperForTheRightObject) {
  const auto rewrap = [this](const Sighting& sighting) {
    Start(Mode::kResurrecting, "main new a plain\nmain wrap a");
    PlayNew(kA);
    return Play({sighting});
  };
  EXPECT_EQ(rewrap(Handed(kA, 1)), "");
  EXPECT_EQ(rewrap(Handed(kA, 2)), "identity");
  EXPECT_EQ(rewrap({.name = kA, .serial = 1, .answered = kStranger}), "identity");
}

TEST_F(ModelTest, AWrapperIsNewUntilItHasBeenReported) {
  for (const int serial : {1, 2}) {
    Start(Mode::kResurrecting, "main new a plain\nmain new b plain");
    counts_ = {{kA, 1}, {kB, 1}};
    holdings_.wrappers = 1;
    ASSERT_EQ(Play({Made(kA), Handed(kA, 2)}), "");
    holdings_.wrappers = 2;
    EXPECT_EQ(Play({Made(kB), Handed(kB, serial)}), serial == 1 ? "" : "identity");
  }
}

TEST_F(ModelTest, OnlyAnObjectThatHasDiedMayFailToReachAScript) {
  const auto fetch = [this](const std::string& line, const std::vector<What>& events) {
    StartDropped(Mode::kCanaryExtended, line);
    holdings_.wrappers = 0;
    return Play(events);
  };
  const What nothing = Handed(kA, 0);
  const What threw = Reply{.status = Status::kTypeError};
  for (const char* line :
       {"main wrap a pointer", "main substitute a constructor native plain none"}) {
    EXPECT_EQ(fetch(line, {kYoung, Died(kA), nothing}), "");
    EXPECT_EQ(fetch(line, {kYoung, Died(kA), threw}), "");
    EXPECT_EQ(fetch(line, {kYoung, nothing}), "identity");
    EXPECT_EQ(fetch(line, {kYoung, threw}), "result");
    EXPECT_EQ(fetch(line, {Died(kA), nothing}), "early-dealloc");
  }
}

TEST_F(ModelTest, StateOfACanaryOutlivesItsWrapper) {
  for (const std::optional<int> value : {std::optional<int>(), {7}, {8}}) {
    StartWithLostCanary("main set a 7", "main wrap a");
    Sighting sighting = Handed(kA, 2);
    sighting.value = value;
    EXPECT_EQ(PlayRewrap(sighting), value == 7 ? "" : "state");
  }
}

TEST_F(ModelTest, ProtectionIsAVetoAndRootingIsARoot) {
  for (const Mode mode : {Mode::kResurrecting, Mode::kRootedExtended}) {
    Start(mode,
          "main new a extended\nmain new b plain\nmain link a b\nmain retain a\n"
          "main drop a\nmain drop b\nmain gc");
    PlayNew(kA);
    PlayNew(kB);
    Play();
    counts_[kA] = 2;
    PlayQuietly(3);
    holdings_.wrappers = 1;
    EXPECT_EQ(Play({kFull, Died(kB), kDone}), mode == Mode::kResurrecting ? "" : "early-dealloc");
  }
}

TEST_F(ModelTest, ProtectedWrapperMustSurvive) {
  Start(Mode::kResurrecting, "main new a extended\nmain retain a\nmain drop a\nbg1 gc");
  PlayNew(kA);
  counts_[kA] = 2;
  PlayQuietly(2);
  holdings_ = {.pending_releases = 1};
  EXPECT_EQ(Play({kFull, kDone}), "state");
}

TEST_F(ModelTest, WeakEntriesMustNotEndEarly) {
  StartWithLostCanary("main weakmap-set a", "main wrap a");
  EXPECT_EQ(PlayRewrap(Handed(kA, 2)), "weak-collection");

  StartWithLostCanary("main weakref a", "main deref a");
  EXPECT_EQ(Play({Handed(kA, 0)}), "weak-collection");

  StartWithLostCanary("main register a", "main turn");
  EXPECT_EQ(Play({Callback{kFirstRuntime, Callback::Kind::kFinalized}}), "weak-collection");
}

TEST_F(ModelTest, FinalizationComesExactlyOnce) {
  for (const size_t calls : {0, 1, 2}) {
    StartWithLostCanary("main register a", "main release a\nmain gc\nmain turn");
    Play({Died(kA)});
    Play({kFull, kDone});
    const std::vector<What> events(calls, Callback{kFirstRuntime, Callback::Kind::kFinalized});
    EXPECT_EQ(Play(events), calls == 1 ? "" : "weak-collection");
  }
}

TEST_F(ModelTest, ADeadStateMayStayUnsweptOnlyUntilACollection) {
  StartWithLostCanary("main set a 7", "main turn");
  holdings_.unswept_states = 1;
  EXPECT_EQ(Play({}), "leak");

  for (const int unswept : {0, 1}) {
    StartWithLostCanary("main set a 7", "main release a\nmain turn\nmain gc");
    holdings_.unswept_states = 1;
    EXPECT_EQ(Play({Died(kA)}), "");
    EXPECT_EQ(Play({}), "");
    holdings_.unswept_states = unswept;
    EXPECT_EQ(Play({kFull, kDone}), unswept == 0 ? "" : "leak");
  }
}

TEST_F(ModelTest, NothingMayStayUnsweptOnceTheCaseIsClosed) {
  Start(Mode::kCanaryAll, "");
  EXPECT_TRUE(model_->IsClean(*this));
  holdings_ = {.unswept_states = 1};
  EXPECT_FALSE(model_->IsClean(*this));
  holdings_ = {.unswept_references = 1};
  EXPECT_FALSE(model_->IsClean(*this));
}

TEST_F(ModelTest, ReleasedAccessFollowsThePolicyTable) {
  const What event = Callback{kFirstRuntime, Callback::Kind::kAccessEvent};
  const What thrown = Reply{.status = Status::kReferenceError,
                            .text = "The native object was released by __releaseNativeCounterpart"};
  const auto use = [this](const std::string& line, const std::vector<What>& events) {
    StartReleased(line);
    return Play(events);
  };
  EXPECT_EQ(use("main pass a", {kDone, event}), "");
  EXPECT_EQ(use("main pass a", {kDone}), "released-access");
  EXPECT_EQ(use("main pass a", {kDone, event, event}), "released-access");
  EXPECT_EQ(use("main pass a", {Reply{.object = kStranger}, event}), "released-access");
  EXPECT_EQ(use("main pass a", {thrown}), "released-access");
  EXPECT_EQ(use("main call a", {thrown}), "");
  EXPECT_EQ(use("main call a", {Reply{.object = kA}}), "released-access");
  EXPECT_EQ(use("main call a", {Reply{.status = Status::kReferenceError}}), "released-access");
  EXPECT_EQ(use("main release-counterpart a", {kDone}), "released-access");
}

TEST_F(ModelTest, StatsMustAgreeWithWhatHappened) {
  for (const int count : {0, 1, 2}) {
    StartReleased("");
    model_->Observe({{}, CounterRead{kFirstRuntime, Counter::kReleasedExplicitly, count}});
    model_->CheckCounters(kFirstRuntime);
    EXPECT_EQ(Failed(), count == 1 ? "" : "stats");
  }
}

TEST_F(ModelTest, ResultCoversExceptionsSilenceAndOrder) {
  const auto timer = [](int id) { return Callback{kFirstRuntime, Callback::Kind::kTimer, id}; };
  const auto turn = [this](const std::vector<What>& events) {
    Start(Mode::kRootedAll,
          "main new a plain\nmain timer a timeout\nmain timer a timeout\nmain turn");
    PlayNew(kA);
    PlayQuietly(2);
    return Play(events);
  };
  EXPECT_EQ(turn({timer(0), timer(1)}), "");
  EXPECT_EQ(turn({timer(1), timer(0)}), "result");
  EXPECT_EQ(turn({timer(0)}), "result");

  Start(Mode::kRootedAll, "main exercise structs 1");
  EXPECT_EQ(Play({Reply{.status = Status::kError}}), "result");
  Start(Mode::kRootedAll, "main exercise structs 1");
  EXPECT_EQ(Play({}), "result");
}

TEST_F(ModelTest, NoTitleHasANegativeCount) {
  Start(Mode::kRootedAll, "main gc");
  holdings_.wrappers = -23;
  EXPECT_EQ(Play({kFull, kDone}), "stats");
  EXPECT_EQ(model_->failure()->title, "the bridge has let go of more wrappers than it made, by 23");
}

TEST_F(ModelTest, ExpectJudgesWhatWasObserved) {
  for (const std::string claim : {"alive", "count 1"}) {
    StartDropped(Mode::kRootedAll, "main expect a " + claim);
    EXPECT_EQ(Play({}), "") << claim;
  }
  for (const std::string claim :
       {"dead", "count 2", "died-on main", "released", "in-weakmap", "value 1", "value none"}) {
    StartDropped(Mode::kRootedAll, "main expect a " + claim);
    EXPECT_EQ(Play({}), "expect") << claim;
  }
}

constexpr Place kMain = {};
constexpr Place kBg1 = {Thread::kBg1};
constexpr Place kBg2 = {Thread::kBg2};
const What kBegins = LineBoundary{.ends = false};
const What kEnds = LineBoundary{.ends = true};

TEST_F(ModelTest, ACollectionMayMissOnlyARetainThatItOverlaps) {
  const auto race = [this](bool retired, const std::vector<Event>& events) {
    StartDropped(Mode::kRootedAll, "together\nbg1 retain a\nbg2 gc\nend");
    counts_[kA] = 2;
    holdings_ = {.wrappers = retired ? 0 : 1, .pending_releases = retired ? 1 : 0};
    return PlayGroup(events);
  };
  const std::vector<Event> retain_first = {{kBg1, kBegins}, {kBg1, kEnds}, {kBg2, kBegins},
                                           {kBg2, kFull},   {kBg2, kDone}, {kBg2, kEnds}};
  const std::vector<Event> retain_last = {{kBg2, kBegins}, {kBg2, kFull},   {kBg2, kDone},
                                          {kBg2, kEnds},   {kBg1, kBegins}, {kBg1, kEnds}};
  const std::vector<Event> overlapping = {{kBg2, kBegins}, {kBg2, kFull}, {kBg1, kBegins},
                                          {kBg1, kEnds},   {kBg2, kDone}, {kBg2, kEnds}};
  EXPECT_EQ(race(false, retain_first), "");
  EXPECT_EQ(race(true, retain_first), "state");
  EXPECT_EQ(race(false, retain_last), "leak");
  EXPECT_EQ(race(true, retain_last), "");
  EXPECT_EQ(race(false, overlapping), "");
  EXPECT_EQ(race(true, overlapping), "");
}

TEST_F(ModelTest, AnOwnerThatOutlastsTheGroupProtectsInEveryOrder) {
  StartDropped(Mode::kRootedAll,
               "main retain a\nmain retain a\ntogether\nbg1 release a\nbg2 gc\nend");
  for (const int count : {2, 3}) {
    counts_[kA] = count;
    Play({});
  }
  counts_[kA] = 2;
  holdings_ = {.pending_releases = 1};
  EXPECT_EQ(PlayGroup({{kBg2, kBegins},
                       {kBg2, kFull},
                       {kBg1, kBegins},
                       {kBg1, kEnds},
                       {kBg2, kDone},
                       {kBg2, kEnds}}),
            "state");
}

TEST_F(ModelTest, ADerefMayBeEmptyOnlyOnceTheLastReleaseHasBegun) {
  const auto race = [this](const std::vector<Event>& events) {
    StartWithLostCanary("main weakref a", "together\nmain deref a\nbg1 release a\nend");
    return PlayGroup(events);
  };
  const What empty = Handed(kA, 0);
  EXPECT_EQ(race({{kBg1, kBegins},
                  {kMain, kBegins},
                  {kMain, empty},
                  {kMain, kEnds},
                  {kBg1, Died(kA)},
                  {kBg1, kEnds}}),
            "");
  EXPECT_EQ(race({{kMain, kBegins},
                  {kMain, empty},
                  {kMain, kEnds},
                  {kBg1, kBegins},
                  {kBg1, Died(kA)},
                  {kBg1, kEnds}}),
            "weak-collection");
}

TEST_F(ModelTest, AScriptMayBeRefusedOnlyOnceTeardownHasBegun) {
  const auto race = [this](const std::vector<Event>& events) {
    Start(Mode::kRootedAll, "together\nbg1 gc\nmain teardown-first\nend");
    return PlayGroup(events);
  };
  EXPECT_EQ(race({{kBg1, kBegins}, {kMain, kBegins}, {kBg1, kEnds}, {kMain, kEnds}}), "");
  EXPECT_EQ(race({{kBg1, kBegins}, {kBg1, kEnds}, {kMain, kBegins}, {kMain, kEnds}}), "result");
  EXPECT_EQ(race({{kMain, kBegins}, {kBg1, kBegins}, {kBg1, kDone}, {kBg1, kEnds}, {kMain, kEnds}}),
            "");
  EXPECT_EQ(race({{kMain, kBegins}, {kMain, kEnds}, {kBg1, kBegins}, {kBg1, kDone}, {kBg1, kEnds}}),
            "result");
}

TEST_F(ModelTest, AWorkerAdmitsScriptsOnlyUntilItsParentGetsRoundToIt) {
  constexpr RuntimeId kWorker = 0;
  // The worker runs a script in the last line.
  const auto play = [this](const std::string& lines) {
    Start(Mode::kRootedAll, "main start-worker w\n" + lines);
    while (next_ + 1 < input_.operations.size()) EXPECT_EQ(Play(), "");
    Sighting sighting = Handed(kWorker, 1);
    sighting.runtime = kWorker;
    sighting.role = Sighting::Role::kReceiver;
    Play({sighting});
    return model_->failure().value_or(Failure{}).title;
  };
  const std::string too_late = "a script ran in a runtime that has ended";
  EXPECT_EQ(play("bg1 teardown-first\nmain turn"), "");
  EXPECT_EQ(play("main start-worker other\nmain teardown-first"), "");
  EXPECT_EQ(play("main teardown-first"), too_late);
  EXPECT_EQ(play("bg1 teardown-first\nmain turn\nmain turn"), too_late);
  EXPECT_EQ(play("main teardown w\nbg1 teardown-first\nmain turn"), too_late);
}

TEST_F(ModelTest, SaysWhyLinesMayNotRace) {
  const auto reason = [this](const std::string& lines) {
    StartDropped(Mode::kRootedAll, "together\n" + lines + "\nend");
    return model_->WhyNotTogether(Group());
  };
  EXPECT_EQ(reason("bg1 gc\nbg2 retain a"), "");
  EXPECT_EQ(reason("main gc\nbg2 retain a"), "another line of the group could free a");
  EXPECT_EQ(reason("bg1 wrap a\nmain teardown-first"), "`wrap` would not be safe beside it");
  EXPECT_EQ(reason("main gc\nbg1 teardown-first"),
            "in a group, only native code on main tears down");
}

TEST_F(ModelTest, SaysWhyALineIsSkipped) {
  StartDropped(Mode::kRootedAll, "main set a 1\nmain release a\nmain new a plain\nmain deref a");
  std::vector<std::string> reasons;
  for (size_t i = next_; i < input_.operations.size(); ++i) {
    reasons.push_back(model_->WhySkipped(input_.operations[i], kFirstRuntime, {}));
  }
  EXPECT_EQ(reasons,
            (std::vector<std::string>{"a is not in its variable", "a is not retained by the case",
                                      "a was created before", "a has no WeakRef"}));
}

}  // namespace
}  // namespace bridgefuzz
