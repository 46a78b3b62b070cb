#include "bridge.h"

#include <cstdio>

#include "runtime/builtins/builtins.h"
#include "runtime/interop/adapters.h"
#include "runtime/interop/metadata.h"
#include "runtime/lifetime/bridge_retain.h"
#include "runtime/lifetime/lifetime.h"
#include "runtime/lifetime/references.h"
#include "runtime/lifetime/settings.h"
#include "runtime/objc/weak_reference.h"
#include "runtime/schedule/points.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridge {
namespace {

void PrintLine(std::FILE* stream, std::string_view text) {
  const std::string line = std::string(text) + "\n";
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}

void PrintConsole(ConsoleLevel level, std::string_view text) {
  PrintLine(level == ConsoleLevel::kLog ? stdout : stderr, text);
}

void PrintError(const ScriptError& error) {
  PrintLine(stderr, fmt::format("{}:{}: {}", error.file, error.line,
                                error.stack.empty() ? error.message : error.stack));
}

// One job whose error goes to `on_error`, even if a native call from a script lies below it.
template <typename Job>
bool RunJob(const std::shared_ptr<Realm>& owned, Job job) {
  const std::shared_ptr<Realm> realm = owned->shared_from_this();  // The job may end its Runtime.
  const objc::AutoreleasePool pool;
  bool completed = false;
  realm->Enter([&](const IsolateLock& lock) {
    const v8::TryCatch try_catch(lock.isolate());
    completed = job(lock);
    if (try_catch.HasCaught() && try_catch.CanContinue()) {
      realm->Report(lock, try_catch.Exception(), try_catch.Message());
    }
  });
  return completed;
}

}  // namespace

void Initialize(std::string_view v8_flags) {
  objc::InitializeBackEnd();
  RegisterAdapterClasses();
  engine::Start(v8_flags);
  if (const std::optional<std::string> problem = Declare(FoundationMetadata())) {
    PrintLine(stderr, *problem);
    std::abort();
  }
}

std::string EngineVersion() { return v8::V8::GetVersion(); }

bool SupportsMode(LifetimeMode mode) {
  return mode != LifetimeMode::kResurrecting || engine::kHasFinalizers;
}

void SetScheduler(Scheduler* scheduler) { installed_scheduler = scheduler; }

void DrainThreadCaches() { ThreadCleanup::Drain(); }

void WatchCollections(std::function<void(Collection)> on_collection) {
  IsolateLock::Current(v8::Isolate::GetCurrent())
      .realm()
      .WatchCollections(std::move(on_collection));
}

ProcessCensus TakeProcessCensus() {
  return {
      .runtimes = Counted<Population::kRuntimes>::Live(),
      .retains = Counted<Population::kRetains>::Live(),
      .blocks = Counted<Population::kBlocks>::Live(),
      .adapters = Counted<Population::kAdapters>::Live(),
      .states = Counted<Population::kStates>::Live(),
      .thread_caches = Counted<Population::kThreadCaches>::Live(),
  };
}

size_t CountRetainsOn(const void* object) {
  return CountBridgeRetains(static_cast<id>(const_cast<void*>(object)));
}

struct WeakObject::State : objc::WeakReference {
  using WeakReference::WeakReference;
};

WeakObject::WeakObject(void* object) : state_(std::make_unique<State>(static_cast<id>(object))) {}

WeakObject::~WeakObject() = default;

void* WeakObject::LoadRetained() const { return state_->Load().Leak(); }

struct Runtime::State {
  std::shared_ptr<Realm> realm;
};

std::unique_ptr<Runtime> Runtime::Create(RuntimeOptions options) {
  WrapperLifetime& lifetime = options.lifetime;
  if (!SupportsMode(lifetime.mode)) return nullptr;
  // Only an extended class has the hooks that protection needs.
  if (lifetime.mode == LifetimeMode::kResurrecting) lifetime.scope = LifetimeScope::kExtended;
  if (lifetime.warnings) ProcessSettings().warnings = *lifetime.warnings;
  if (!options.on_error) options.on_error = PrintError;
  if (!options.on_console) options.on_console = PrintConsole;
  auto state = std::make_unique<State>(MakeRuntime(std::move(options), nullptr));
  return std::unique_ptr<Runtime>(new Runtime(std::move(state)));
}

Runtime::Runtime(std::unique_ptr<State> state) : state_(std::move(state)) {}

Runtime::~Runtime() { Shutdown(); }

std::optional<std::string> Runtime::Evaluate(std::string_view source, std::string_view name) {
  std::optional<std::string> result;
  RunJob(state_->realm, [&](const IsolateLock& lock) {
    v8::ScriptOrigin origin = engine::OriginNamed(lock.isolate(), Text(lock, name));
    v8::Local<v8::Script> script;
    v8::Local<v8::Value> value;
    if (v8::Script::Compile(lock.context(), Text(lock, source), &origin).ToLocal(&script) &&
        script->Run(lock.context()).ToLocal(&value)) {
      result = Display(lock, value);
    }
    return result.has_value();
  });
  return result;
}

bool Runtime::RunModule(const std::filesystem::path& path) {
  return RunJob(state_->realm, [&](const IsolateLock& lock) {
    return !CallHook(lock, "runMain", {Text(lock, path.string())}).IsEmpty();
  });
}

void Runtime::RunReadyTasks() { state_->realm->loop().shared_from_this()->RunReadyTasks(); }

void Runtime::RunUntilIdle() {
  const std::shared_ptr<Realm> realm = state_->realm;
  realm->loop().RunUntilIdle([&] { return realm->IsClosed(); });
}

void Runtime::Shutdown() { state_->realm->Close(); }

RuntimeCensus Runtime::TakeCensus() {
  RuntimeCensus census;
  state_->realm->Inspect([&](const IsolateLock& lock) {
    const Lifetime& lifetime = lock.Get<Lifetime>();
    const Occupancy states = lifetime.strategy().CountStates(lock);
    const Occupancy references = lock.Get<References>().Count(lock);
    census = {
        .wrappers = lifetime.records().size() - lifetime.pending_releases(),
        .pending_releases = lifetime.pending_releases(),
        .states = states.live,
        .references = references.live,
        .unswept_states = states.unswept,
        .unswept_references = references.unswept,
    };
  });
  return census;
}

}  // namespace bridge
