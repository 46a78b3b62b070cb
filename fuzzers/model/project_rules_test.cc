#include "fuzzers/case/catalog.h"
#include "fuzzers/model/test_support.h"

namespace bridgefuzz {
namespace {

class ProjectRulesTest : public ModelTest {
 protected:
  void SetUp() override {
    const std::vector<Parameter> object = {{FormSet{Form::kObject}}};
    SetCatalog(
        {.classes = {{.name = "View", .main_thread_only = true},
                     {.name = "Cache",
                      .thread_safe = true,
                      .methods = {{.name = "look:", .parameters = object},
                                  {.name = "put:", .keeps = Keeping::kYes, .parameters = object},
                                  {.name = "try:",
                                   .keeps = Keeping::kUnknown,
                                   .raises = Raising::kEndsCase,
                                   .parameters = object}}}}});
  }
  void TearDown() override { SetCatalog({}); }

  void StartWithCaches(const std::string& tail) {
    Start(Mode::kRootedExtended, "main new a Cache\nmain new b Cache\n" + tail);
    ASSERT_EQ(PlayNewInstance(kA), "");
    ASSERT_EQ(PlayNewInstance(kB), "");
  }
  std::string PlayNewInstance(NameId name) {
    counts_[name] = 1;
    ++holdings_.wrappers;
    return Play({Made(name), Handed(name, name + 1), kDone});
  }
  std::string WhyNextIsSkipped() const {
    const Operation& line = input_.operations.at(next_);
    return model_->WhySkipped(line, kFirstRuntime, {line.thread});
  }
  std::optional<int> RuntimesRetaining(NameId /*alive*/) override { return runtimes_retaining_; }

  std::optional<int> runtimes_retaining_;
};

TEST_F(ProjectRulesTest, OnlyAMethodThatKeepsMayRetainItsArgument) {
  StartWithCaches("main invoke a put: b");
  counts_[kB] = 3;
  EXPECT_EQ(Play(), "");
  StartWithCaches("main invoke a look: b");
  counts_[kB] = 2;
  EXPECT_EQ(Play(), "retain-count");
}

TEST_F(ProjectRulesTest, NoMethodMayFreeWhatAWrapperOwns) {
  StartWithCaches("main invoke a put: b");
  EXPECT_EQ(Play({Died(kB), kDone}), "early-dealloc");
}

TEST_F(ProjectRulesTest, TheBridgeTellsWhoseRetainIsMissing) {
  const auto play = [this](int runtimes_retaining) {
    StartWithCaches("main invoke a put: b\nmain drop b\nmain gc minor\nmain invoke a look: a");
    counts_[kB] = 2;
    PlayQuietly(2);
    runtimes_retaining_ = runtimes_retaining;
    holdings_.wrappers = 1 + runtimes_retaining;
    EXPECT_EQ(Play({kYoung, kDone}), "");
    return Play({Died(kB), kDone});
  };
  EXPECT_EQ(play(0), "");
  EXPECT_EQ(play(1), "early-dealloc");
}

TEST_F(ProjectRulesTest, NothingDiesWhileTheBridgeSaysThatItRetainsIt) {
  for (const bool is_retained : {false, true}) {
    StartWithCaches("main drop b\nmain gc");
    PlayQuietly(1);
    holdings_.wrappers = 1;
    EXPECT_EQ(Play({kFull, NativeCall{LedgerEntry::Kind::kDeallocated, kB, is_retained}, kDone}),
              is_retained ? "early-dealloc" : "");
  }
}

TEST_F(ProjectRulesTest, ACaseClosesNoCycleThroughAProject) {
  StartWithCaches("main invoke a put: b\nmain invoke b put: a");
  PlayQuietly(1);
  EXPECT_EQ(WhyNextIsSkipped(), "it could close a retain cycle");
}

TEST_F(ProjectRulesTest, AnExceptionEndsTheCaseOnlyWhereTheArgumentsWereAGuess) {
  const Reply raised = {.status = Reply::Status::kRaised};
  StartWithCaches("main invoke a try: b");
  EXPECT_EQ(Play({raised}), "");
  EXPECT_TRUE(model_->IsOver());
  StartWithCaches("main invoke a look: b");
  EXPECT_EQ(Play({raised}), "result");
}

TEST_F(ProjectRulesTest, CallsRaceOnlyOneAnotherAndCloseNoCycle) {
  const auto why_not_together = [this](const std::string& lines) {
    StartWithCaches(lines);
    const std::vector<Frame> frames = {{input_.operations.at(2), kFirstRuntime, {}},
                                       {input_.operations.at(3), kFirstRuntime, {Thread::kBg1}}};
    return model_->WhyNotTogether(frames);
  };
  EXPECT_EQ(why_not_together("main invoke a put: b\nbg1 invoke b look: a"), "");
  EXPECT_EQ(why_not_together("main invoke a put: b\nbg1 invoke b put: a"),
            "it could close a retain cycle");
  EXPECT_EQ(why_not_together("main invoke a put: b\nbg1 gc"),
            "a project's method races only others of its kind");
}

TEST_F(ProjectRulesTest, ACaseKeepsAMainThreadOnlyObjectOnMain) {
  Start(Mode::kRootedExtended, "main new a View\nbg1 retain a");
  ASSERT_EQ(PlayNewInstance(kA), "");
  EXPECT_EQ(WhyNextIsSkipped(), "a is main-thread-only");
}

}  // namespace
}  // namespace bridgefuzz
