#include "bridges/builtin/driver.h"

#include <Block.h>
#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "bridges/builtin/exercise_modules.h"
#include "bridges/builtin/lifetime.h"
#include "fuzzers/fixtures/ledger.h"
#include "project/loader.h"
#include "runtime/objc/retained.h"

namespace bridgefuzz {
namespace {

std::atomic<Driver*> starting;
std::atomic<int> blocks_held;

// A worker's thread looks itself up while the main thread goes on.
std::mutex members_mutex;
std::map<RuntimeId, Driver*> members;

std::span<const Script> Scripts() {
  static const std::vector<Script> scripts = DriverScripts({
      {
          "app_operations.js",
#include "bridges/builtin/app_operations.js.inc"
      },
      {
          "exercise_operations.js",
#include "bridges/builtin/exercise_operations.js.inc"
      },
      {
          "start.js",
#include "bridges/builtin/start.js.inc"
      },
  });
  return scripts;
}

}  // namespace

std::unique_ptr<Driver> Driver::Start(RuntimeId id, Mode mode, bool is_nativescript) {
  std::unique_ptr<Driver> driver(starting = new Driver(id));
  driver->runtime_ = bridge::Runtime::Create({
      .lifetime = LifetimeOf(mode),
      .on_error =
          [](const bridge::ScriptError& error) {
            Ledger::Get().Record(
                UncaughtError{fmt::format("{} ({}:{})", error.message, error.file, error.line)});
          },
      .on_console = [](bridge::ConsoleLevel, std::string_view) {},
      .surface = is_nativescript ? bridge::Surface::kNativeScript : LoadProject().surface,
  });
  for (const Script& script : Scripts()) {
    driver->runtime_->Evaluate(script.source, script.file);
  }
  if (driver->block_ != nullptr) return driver;
  for (const Ledger::Entry& entry : Ledger::Get().Take()) {
    if (const auto* error = std::get_if<UncaughtError>(&entry.event.what)) {
      fmt::print(stderr, "the driver script did not load: {}\n", error->message);
    }
  }
  std::abort();
}

std::unique_ptr<Driver> Driver::StartWorker(RuntimeId id, const std::function<void()>& start) {
  std::unique_ptr<Driver> driver(starting = new Driver(id));
  driver->Join();
  start();
  driver->thread_.AwaitAnswer();
  return driver;
}

Driver::~Driver() {
  Leave();
  runtime_.reset();
  Block_release(block_);
  --blocks_held;
}

Driver& Driver::Starting() { return *starting; }

Driver& Driver::Of(RuntimeId id) {
  const std::scoped_lock lock(members_mutex);
  return *members.at(id);
}

int Driver::BlocksHeld() { return blocks_held; }

const std::filesystem::path& Driver::Folder() {
  static const ScriptFolder folder(Scripts(), ExerciseModules());
  return folder.path();
}

void Driver::Join() {
  const std::scoped_lock lock(members_mutex);
  members[id_] = this;
  joined_ = true;
}

void Driver::Leave() {
  const std::scoped_lock lock(members_mutex);
  if (joined_.exchange(false)) members.erase(id_);
}

void Driver::Connect(Block block) {
  block_ = Block_copy(block);
  ++blocks_held;
  if (is_worker()) thread_.Claim(id_);
  bridge::WatchCollections([this](bridge::Collection collection) {
    ++collections_;
    if (joined_)
      Ledger::Get().Record(CollectionStarted{id_, collection == bridge::Collection::kFull});
  });
}

void Driver::Call(const Action& action) {
  // For what the job keeps for its native caller. A worker's caller is a job, which has a pool.
  std::optional<bridge::objc::AutoreleasePool> pool;
  if (!is_worker()) pool.emplace();
  block_(static_cast<int>(action.opcode), action.arguments[0], action.arguments[1],
         action.arguments[2], action.arguments[3], action.arguments[4], action.arguments[5],
         action.arguments[6]);
}

void Driver::Call(Command command, int first, int second) {
  block_(CodeOf(command), first, second, 0, 0, 0, 0, 0);
}

}  // namespace bridgefuzz
