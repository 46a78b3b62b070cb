#include "runtime/threading/thread_cleanup.h"

#include <set>

#include "runtime/test_support.h"

namespace bridge::test {
namespace {

TEST(ThreadCleanup, EveryCacheIsRegistered) {
  const std::vector<std::string_view> names = ThreadCleanup::RegisteredNames();
  EXPECT_EQ(std::multiset(names.begin(), names.end()),
            (std::multiset<std::string_view>{"event-loop", "string-buffer", "visited-isolates"}));
}

class ThreadCaches : public InEachMode {
 protected:
  static size_t Live() { return TakeProcessCensus().thread_caches; }
};
BRIDGE_TEST_IN_EACH_MODE(ThreadCaches);

TEST_P(ThreadCaches, GoWithAThreadThatTheBridgeDidNotStart) {
  const size_t before = Live();
  std::thread([&] {
    EXPECT_EQ(Run("NSMutableString.stringWithString('text')"), "text");
    EXPECT_EQ(Live(), before + 2);
  }).join();
  EXPECT_EQ(Live(), before);
}

TEST_P(ThreadCaches, OfARuntimeThatIsGoneAreLeftAlone) {
  const size_t before = Live();
  std::thread([&] {
    std::unique_ptr<Runtime> own = MakeRuntime();
    std::thread([&] {
      Run(*own, "0");
      own = nullptr;  // Which leaves teardown to its own thread.
    }).join();
    MakeRuntime()->RunReadyTasks();
  }).join();
  EXPECT_EQ(Live(), before);
}

}  // namespace
}  // namespace bridge::test
