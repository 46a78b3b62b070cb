#include "bridges/builtin/driver.h"

#include <Block.h>
#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "bridges/builtin/lifetime.h"
#include "fuzzers/fixtures/ledger.h"

namespace bridgefuzz {
namespace {

std::atomic<Driver*> starting;
std::atomic<int> blocks_held;

// A worker's thread looks itself up while the main thread goes on.
std::mutex members_mutex;
std::map<RuntimeId, Driver*> members;

std::span<const Script> Scripts() {
  static const std::vector<Script> scripts = DriverScripts({
      "adapter.js",
#include "bridges/builtin/adapter.js.inc"
  });
  return scripts;
}

struct OnThreadExit {
  ~OnThreadExit() { notify(); }
  std::function<void()> notify;
};

}  // namespace

std::unique_ptr<Driver> Driver::Start(RuntimeId id, Mode mode) {
  std::unique_ptr<Driver> driver(starting = new Driver(id));
  driver->runtime_ = bridge::Runtime::Create({
      .lifetime = LifetimeOf(mode),
      .on_error =
          [](const bridge::ScriptError& error) {
            Ledger::Get().Record(
                UncaughtError{fmt::format("{} ({}:{})", error.message, error.file, error.line)});
          },
      .on_console = [](bridge::ConsoleLevel, std::string_view) {},
      .on_collection =
          [self = driver.get()](bridge::Collection collection) {
            ++self->collections_;
            if (!self->joined_) return;
            Ledger::Get().Record(
                CollectionStarted{self->id_, collection == bridge::Collection::kFull});
          },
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
  driver->AwaitAnswer();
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
  static const ScriptFolder folder(Scripts());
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
  if (!is_worker()) return;
  ClaimThread({Thread::kWorker, id_});
  thread_local const OnThreadExit on_exit{[this] {
    answered_.Raise();
    exited_.Raise();
  }};
}

void Driver::Call(const Action& action) {
  block_(static_cast<int>(action.opcode), action.arguments[0], action.arguments[1],
         action.arguments[2]);
}

void Driver::Call(Command command, int first, int second) {
  block_(-1 - static_cast<int>(command), first, second, 0);
}

void Driver::StartOnWorker(const std::function<void()>& post, std::function<void()> work,
                           std::function<void()> on_idle) {
  post();
  work_ = std::move(work);
  on_idle_ = std::move(on_idle);
  posted_.Raise();
}

void Driver::RunPostedWork() {
  posted_.Wait();
  work_();
}

void Driver::NoteIdle() {
  if (on_idle_) on_idle_();
  answered_.Raise();
}

void Driver::AwaitExit() {
  if (!std::exchange(exit_awaited_, true)) exited_.Wait();
}

}  // namespace bridgefuzz
