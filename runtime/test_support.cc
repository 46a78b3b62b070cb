#include "runtime/test_support.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "runtime/lifetime/settings.h"

namespace bridge::test {
namespace {

void ProbeDealloc(id self, SEL selector) {
  Probe::last_dealloc_thread = std::this_thread::get_id();
  ++Probe::deallocs;
  objc::Call<void>(class_getMethodImplementation(objc::ClassNamed<"NSObject">(), selector), self,
                   selector);
}

class Process : public testing::Environment {
  void SetUp() override {
    Initialize();
    objc::RegisterClass({
        .name = "BridgeProbe",
        .superclass = objc::ClassNamed<"NSObject">(),
        .methods = {{objc::Selector<"dealloc">(), objc::AsImplementation(ProbeDealloc), "v@:"}},
    });
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): gtest_main offers no other place.
[[maybe_unused]] const auto* const kProcess = testing::AddGlobalTestEnvironment(new Process());

}  // namespace

objc::Retained Probe::Make() {
  return objc::Retained::Adopt(objc::SendToClass<"BridgeProbe", "new">());
}

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "bridge test XXXXXX";
  path_ = std::filesystem::canonical(mkdtemp(name.data()));
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::Write(const std::string& name, std::string_view text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

std::vector<WrapperLifetime> InEachMode::Modes() {
  std::vector<WrapperLifetime> modes;
  if (SupportsMode(LifetimeMode::kResurrecting)) modes.emplace_back();
  for (const LifetimeMode mode : {LifetimeMode::kRooted, LifetimeMode::kCanary}) {
    modes.push_back({mode, LifetimeScope::kExtended});
    modes.push_back({mode, LifetimeScope::kAll});
  }
  return modes;
}

std::string InEachMode::Name(const testing::TestParamInfo<WrapperLifetime>& info) {
  return fmt::format("{}_{}", kModeNames[static_cast<size_t>(info.param.mode)],
                     kScopeNames[static_cast<size_t>(info.param.scope)]);
}

void InEachMode::SetUp() {
  Probe::deallocs = 0;
  runtime_ = MakeRuntime();
}

void InEachMode::TearDown() {
  runtime_ = nullptr;
  for (const ScriptError& error : errors_) ADD_FAILURE() << error.message << "\n" << error.stack;
  const ProcessCensus census = TakeProcessCensus();
  EXPECT_EQ(census.runtimes, 0U);
  EXPECT_EQ(census.retains, 0U);
  EXPECT_EQ(census.blocks, 0U);
  EXPECT_EQ(census.adapters, 0U);
  EXPECT_EQ(census.states, 0U);
}

std::unique_ptr<Runtime> InEachMode::MakeRuntime() {
  return Runtime::Create({
      .lifetime = GetParam(),
      .on_error = [this](const ScriptError& error) { errors_.push_back(error); },
  });
}

std::string InEachMode::Run(Runtime& runtime, std::string_view source) {
  const size_t known = errors_.size();
  if (std::optional<std::string> value = runtime.Evaluate(source)) return *value;
  if (errors_.size() == known) return "refused";
  const std::string message = errors_.back().message;
  errors_.pop_back();
  return "threw " + message;
}

id InEachMode::ObjectOf(const std::string& expression) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<id>(std::stoull(Run("interop.handleof(" + expression + ").toNumber()")));
}

std::string InEachMode::Wrapping(id object) {
  return fmt::format("new NSObject(new interop.Pointer({}))", reinterpret_cast<uintptr_t>(object));
}

}  // namespace bridge::test
