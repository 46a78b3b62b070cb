#ifndef RUNTIME_TEST_SUPPORT_H_
#define RUNTIME_TEST_SUPPORT_H_

#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "bridge.h"
#include "runtime/objc/classes.h"

namespace bridge::test {

// The native class BridgeProbe, whose instances record their deallocs.
struct Probe {
  static objc::Retained Make();

  static inline std::atomic<int> deallocs = 0;
  static inline std::atomic<std::thread::id> last_dealloc_thread;
};

// A folder that is removed afterwards.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::filesystem::path Write(const std::string& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

// Runs in each configuration that the engine has, and then checks that the bridge holds nothing.
class InEachMode : public testing::TestWithParam<WrapperLifetime> {
 public:
  static std::vector<WrapperLifetime> Modes();
  static std::string Name(const testing::TestParamInfo<WrapperLifetime>& info);

 protected:
  void SetUp() override;
  void TearDown() override;

  std::unique_ptr<Runtime> MakeRuntime();

  // The script's value, or "threw " and its error.
  std::string Run(std::string_view source) { return Run(*runtime_, source); }
  std::string Run(Runtime& runtime, std::string_view source);

  // The object that a script's expression gives. It is not owned.
  id ObjectOf(const std::string& expression);
  static std::string Wrapping(id object);

  std::unique_ptr<Runtime> runtime_;
  std::vector<ScriptError> errors_;
};

#define BRIDGE_TEST_IN_EACH_MODE(Suite) \
  INSTANTIATE_TEST_SUITE_P(Modes, Suite, testing::ValuesIn(Suite::Modes()), Suite::Name)

}  // namespace bridge::test

#endif  // RUNTIME_TEST_SUPPORT_H_
