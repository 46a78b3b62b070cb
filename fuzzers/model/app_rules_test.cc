// The rules for offers, promises, observers and the run loop, each played rightly and wrongly.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "fuzzers/model/test_support.h"

namespace bridgefuzz {
namespace {

const What kRefusal = Reply{.status = Status::kError};

What Called(Callback::Kind kind, int id) { return Callback{kFirstRuntime, kind, id}; }

class AppRulesTest : public ModelTest {
 protected:
  // The signature of the failure, if there is one.
  std::string Offer(const std::string& words, const std::vector<What>& events) {
    Start(Mode::kRootedAll, "main new a plain\nmain offer a " + words);
    PlayNew(kA);
    Play(events);
    return model_->failure().value_or(Failure{}).signature;
  }

  // b is extended.
  void StartObserved(const std::string& way, const std::string& tail) {
    Start(Mode::kRootedAll,
          "main new a plain\nmain new b extended\nmain observe a b " + way + "\n" + tail);
    PlayNew(kA);
    PlayNew(kB);
    PlayQuietly(1);
  }
};

TEST_F(AppRulesTest, AnAcceptedOfferDeliversWhatWasPassed) {
  EXPECT_EQ(Offer("negative uint8 method 1", {Delivery{"254"}, kDone}), "");
  EXPECT_EQ(Offer("boxed-string object setter 3", {Delivery{"\"é3\""}, kDone}), "");
  for (const auto& events : {std::vector<What>{Delivery{"0"}, kDone}, {kDone}})
    EXPECT_TRUE(Offer("negative uint8 method 1", events).starts_with("native code got another"));
  EXPECT_TRUE(Offer("negative uint8 method 1", {kRefusal}).starts_with("a valid value was"));
}

TEST_F(AppRulesTest, ARefusedOfferLeavesNoRecord) {
  EXPECT_EQ(Offer("symbol object function 0", {kRefusal}), "");
  EXPECT_TRUE(Offer("symbol object function 0", {Delivery{"nil"}, kRefusal})
                  .starts_with("a refused value reached"));
  EXPECT_TRUE(Offer("symbol object function 0", {Delivery{"nil"}, kDone})
                  .starts_with("an invalid value was"));
  EXPECT_NE(Offer("symbol object initializer 0", {Delivery{"alloc"}, kRefusal}), "");
  EXPECT_NE(Offer("integer int32 read-only 0", {kDone}), "");
}

TEST_F(AppRulesTest, APromiseOfTheMainThreadGoesOnThere) {
  const What goes_on = Called(Callback::Kind::kTimer, 0);
  const auto start = [this](const std::string& maker) {
    Start(Mode::kRootedAll,
          "main new a plain\n" + maker + " promise a await\nbg1 resolve a\nmain turn");
    PlayNew(kA);
    PlayQuietly(1);
  };
  start("main");
  EXPECT_EQ(Play({goes_on, kDone}), "result");
  for (const bool runs : {true, false}) {
    start("main");
    PlayQuietly(1);
    EXPECT_EQ(Play(runs ? std::vector{goes_on} : std::vector<What>()), runs ? "" : "result");
  }

  start("bg2");
  EXPECT_EQ(Play({goes_on, kDone}), "");
  start("bg2");
  EXPECT_EQ(Play(), "result");
}

TEST_F(AppRulesTest, AnObserverHearsOnceUntilItIsRemoved) {
  const What hears = Called(Callback::Kind::kHeard, kB);
  for (const std::string way : {"notification", "key-value", "delegate"}) {
    for (const size_t times : {0, 1, 2}) {
      StartObserved(way, "bg1 notify a");
      EXPECT_EQ(Play(std::vector(times, hears)), times == 1 ? "" : "result") << way;
    }
    StartObserved(way, "main unobserve a\nmain notify a");
    Play({});
    EXPECT_EQ(Play({hears}), "result") << way;
  }
}

TEST_F(AppRulesTest, ADeferredMessageComesByTheNextTurnAndOwnsItsTargetUntilThen) {
  const auto defer = [this](int count) {
    Start(Mode::kRootedAll, "main new a plain\nmain defer a timer\nmain turn");
    PlayNew(kA);
    counts_[kA] = count;
    return Play();
  };
  EXPECT_EQ(defer(1), "retain-count");
  EXPECT_EQ(defer(4), "retain-count");
  EXPECT_EQ(defer(2), "");
  EXPECT_EQ(Play({}), "result");
  EXPECT_EQ(defer(2), "");
  counts_[kA] = 1;
  EXPECT_EQ(Play({Called(Callback::Kind::kFired, kA)}), "");
}

TEST_F(AppRulesTest, AFunctionOnTheMainQueueLeavesTheCensusExact) {
  Start(Mode::kRootedAll, "main new a plain\nmain timer a main-queue");
  PlayNew(kA);
  process_.blocks = 1;
  holdings_.wrappers = 2;
  EXPECT_NE(Play(), "");

  Start(Mode::kRootedAll, "main new a plain\nmain timer a main-queue");
  process_.blocks = 0;
  PlayNew(kA);
  process_.blocks = 1;
  EXPECT_EQ(Play(), "");
}

}  // namespace
}  // namespace bridgefuzz
