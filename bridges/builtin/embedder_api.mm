#include "bridges/builtin/embedder_api.h"

#import <Foundation/Foundation.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <objc/runtime.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "bridges/builtin/builtin_run.h"
#include "bridges/builtin/driver.h"
#include "bridges/builtin/ns_text.h"
#include "bridges/builtin/script_api.h"
#include "fuzzers/fixtures/threads.h"
#include "runtime/objc/retained.h"

// An associated object, which reports the death of its owner.
@interface FuzzDeathReporter : NSObject {
 @public
  std::function<void()>* report_;
}
@end

@implementation FuzzDeathReporter

- (void)dealloc {
  (*report_)();
  delete report_;
  [super dealloc];
}

@end

namespace bridgefuzz {
namespace {

using Work = std::function<void()>;

// Does one piece of work at a time, while the caller waits. To the model it is the caller's thread,
// so that its scripts can note their progress.
class HelperThread {
 public:
  explicit HelperThread(size_t stack_bytes) : place_(CurrentPlace()) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    if (pthread_create(&thread_, &attributes, Serve, this) != 0) std::abort();
    pthread_attr_destroy(&attributes);
  }
  HelperThread(const HelperThread&) = delete;
  HelperThread& operator=(const HelperThread&) = delete;
  ~HelperThread() {
    work_ = nullptr;
    started_.Raise();
    pthread_join(thread_, nullptr);
  }

  void Run(const Work& work) {
    work_ = &work;
    started_.Raise();
    finished_.Wait();
  }

 private:
  static void* Serve(void* context) {
    auto& self = *static_cast<HelperThread*>(context);
    ClaimThread(self.place_);
    for (self.started_.Wait(); self.work_ != nullptr; self.started_.Wait()) {
      {
        const bridge::objc::AutoreleasePool pool;
        (*self.work_)();
      }
      self.finished_.Raise();
    }
    return nullptr;
  }

  const Place place_;
  pthread_t thread_ = {};
  const Work* work_ = nullptr;
  Signal started_;
  Signal finished_;
};

// Any thread may add a line. Scripts get them as one string, which makes no wrapper.
class Lines {
 public:
  void Add(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    text_ += line + '\x1e';
  }
  NSString* Take() {
    const std::scoped_lock lock(mutex_);
    return StringOf(std::exchange(text_, {}));
  }

 private:
  std::mutex mutex_;
  std::string text_;
};

// Scripts hold its address as a number.
struct Scratch {
  std::shared_ptr<HelperThread> thread;  // The runtime's own.
  std::thread::id thread_id;
  std::unique_ptr<bridge::Runtime> runtime;
  Lines output;
  const std::shared_ptr<Lines> deaths = std::make_shared<Lines>();  // Objects may outlive this.
  std::atomic<int> young_collections = 0;
  std::atomic<int> full_collections = 0;
};

enum class Where : uint8_t { kItsThread, kAnotherThread, kHere };

void RunAt(Scratch* scratch, Where where, const Work& work) {
  constexpr size_t kStackOfDispatchThread = size_t{512} * 1024;  // As on macOS.
  switch (where) {
    case Where::kItsThread:
      return scratch->thread->Run(work);
    case Where::kAnotherThread:
      return HelperThread(kStackOfDispatchThread).Run(work);
    case Where::kHere:
      return work();
  }
}

// ---- Runtimes ----

void DestroyRuntime(Scratch* scratch) {
  scratch->thread->Run([scratch] { scratch->runtime.reset(); });
  delete scratch;
}

// `warnings` is negative to leave them unsaid. With `beside`, it shares that runtime's thread.
Scratch* CreateRuntime(bridge::LifetimeMode mode, bridge::LifetimeScope scope,
                       bridge::Surface surface, int warnings, const Scratch* beside) {
  constexpr size_t kStack = size_t{8} << 20U;
  auto* scratch = new Scratch();
  scratch->thread = beside != nullptr ? beside->thread : std::make_shared<HelperThread>(kStack);
  bridge::RuntimeOptions options = {
      .lifetime = {mode, scope, warnings < 0 ? std::nullopt : std::optional(warnings != 0)},
      .on_error =
          [scratch](const bridge::ScriptError& error) {
            scratch->output.Add(fmt::format("uncaught\x1f{}\x1f{}\x1f{}\x1f{}", error.message,
                                            error.file, error.line, error.stack));
          },
      .on_console =
          [scratch](bridge::ConsoleLevel level, std::string_view text) {
            constexpr std::array kLevels = {"log", "warning", "error"};
            scratch->output.Add(
                fmt::format("{}\x1f{}", kLevels.at(static_cast<size_t>(level)), text));
          },
      .on_collection =
          [scratch](bridge::Collection kind) {
            ++(kind == bridge::Collection::kFull ? scratch->full_collections
                                                 : scratch->young_collections);
          },
      .surface = surface,
  };
  scratch->thread->Run([&] {
    scratch->thread_id = std::this_thread::get_id();
    scratch->runtime = bridge::Runtime::Create(std::move(options));
  });
  if (scratch->runtime != nullptr) return scratch;
  DestroyRuntime(scratch);
  return nullptr;
}

NSString* Evaluate(Scratch* scratch, Where where, const char* source, const char* name) {
  std::optional<std::string> value;
  RunAt(scratch, where, [&] { value = scratch->runtime->Evaluate(source, name); });
  return StringOf(value);
}

bool RunModule(Scratch* scratch, Where where, const char* path) {
  bool completed = false;
  RunAt(scratch, where, [&] { completed = scratch->runtime->RunModule(path); });
  return completed;
}

void RunLoop(Scratch* scratch, Where where, bool until_idle) {
  bridge::Runtime& runtime = *scratch->runtime;
  RunAt(scratch, where, [&] { until_idle ? runtime.RunUntilIdle() : runtime.RunReadyTasks(); });
}

void ShutDownRuntime(Scratch* scratch, Where where) {
  RunAt(scratch, where, [scratch] { scratch->runtime->Shutdown(); });
}

// ---- Observations ----

NSString* TakeOutput(Scratch* scratch) { return scratch->output.Take(); }
NSString* TakeDeaths(Scratch* scratch) { return scratch->deaths->Take(); }

void WatchDeath(Scratch* scratch, id object, int tag) {
  static const char key = 0;
  FuzzDeathReporter* reporter = [FuzzDeathReporter new];
  reporter->report_ = new Work([deaths = scratch->deaths, home = scratch->thread_id, tag] {
    deaths->Add(fmt::format("[{}, {}]", tag, std::this_thread::get_id() == home));
  });
  objc_setAssociatedObject(object, &key, reporter, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  [reporter release];
}

NSString* CensusOf(Scratch* scratch) {
  const bridge::RuntimeCensus census = scratch->runtime->TakeCensus();
  return StringOf(fmt::format(
      R"({{"wrappers": {}, "pending": {}, "states": {}, "references": {}, "unsweptStates": {}, )"
      R"("unsweptReferences": {}, "young": {}, "full": {}}})",
      census.wrappers, census.pending_releases, census.states, census.references,
      census.unswept_states, census.unswept_references, scratch->young_collections.load(),
      scratch->full_collections.load()));
}

// The model takes only differences, which would hide a count that is wrong from the start.
size_t counted_at_start = 0;

size_t CountedInAll() {
  const auto [runtimes, retains, blocks, adapters, states, caches] = bridge::TakeProcessCensus();
  return runtimes + retains + blocks + adapters + states;
}

NSString* ProcessCensus() {
  const bridge::ProcessCensus census = bridge::TakeProcessCensus();
  return StringOf(fmt::format(R"({{"runtimes": {}, "threadCaches": {}, "atStart": {}}})",
                              census.runtimes, census.thread_caches, counted_at_start));
}

// Under a `gc-` option V8 collects when it likes, and may make a young collection a full one.
bool IsStressed() { return BuiltinRun::Current().world().stressed; }

uint32_t ThreadNumber() {
  static std::atomic<uint32_t> threads = 0;
  thread_local const uint32_t number = ++threads;
  return number;
}

double Milliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

// ---- The rest of bridge.h ----

// Starts from rooted/all on the `nativescript` surface, so that what is left unchanged shows.
NSString* ReadConfig(const char* script, bool only_lifetime) {
  bridge::RuntimeOptions options = {
      .lifetime = {bridge::LifetimeMode::kRooted, bridge::LifetimeScope::kAll},
      .surface = bridge::Surface::kNativeScript};
  const std::optional<std::string> problem = only_lifetime
                                                 ? bridge::ReadAppConfig(script, options.lifetime)
                                                 : bridge::ReadAppConfig(script, options);
  const auto& [mode, scope, warnings] = options.lifetime;
  return StringOf(fmt::format("{} {} {} {}\x1f{}", fmt::underlying(mode), fmt::underlying(scope),
                              warnings ? fmt::to_string(*warnings) : "unsaid",
                              fmt::underlying(options.surface), problem.value_or("")));
}

// Says whether the process has fewer caches afterwards.
bool DrainCaches() {
  const size_t before = bridge::TakeProcessCensus().thread_caches;
  bridge::DrainThreadCaches();
  return bridge::TakeProcessCensus().thread_caches < before;
}

NSString* EngineVersion() { return StringOf(bridge::EngineVersion()); }

bridge::WeakObject* MakeWeak(id object) { return new bridge::WeakObject(object); }
void* LoadWeak(const bridge::WeakObject* weak) { return weak->LoadRetained(); }
void DestroyWeak(const bridge::WeakObject* weak) { delete weak; }

// ---- Files ----

// Returns its canonical path.
NSString* WriteFile(const char* file, NSData* data) {
  const std::string_view bytes(static_cast<const char*>([data bytes]), [data length]);
  const std::filesystem::path path = Driver::Folder() / file;
  WriteScript(path, bytes);
  return StringOf(std::filesystem::canonical(path).string());
}

NSString* ReadFile(const char* path) {
  return StringOf((std::ostringstream() << std::ifstream(path).rdbuf()).str());
}

}  // namespace

bridge::Metadata EmbedderApi() {
  counted_at_start = CountedInAll();
  return {.functions = {
              Declared("fuzzCreateRuntime", "QCCCiQ", CreateRuntime),
              Declared("fuzzDestroyRuntime", "vQ", DestroyRuntime),
              Declared("fuzzEvaluate", "@QC**", Evaluate),
              Declared("fuzzRunModule", "BQC*", RunModule),
              Declared("fuzzRunLoop", "vQCB", RunLoop),
              Declared("fuzzShutDownRuntime", "vQC", ShutDownRuntime),
              Declared("fuzzTakeOutput", "@Q", TakeOutput),
              Declared("fuzzTakeDeaths", "@Q", TakeDeaths),
              Declared("fuzzWatchDeath", "vQ@i", WatchDeath),
              Declared("fuzzCensusOf", "@Q", CensusOf),
              Declared("fuzzProcessCensus", "@", ProcessCensus),
              Declared("fuzzIsStressed", "B", IsStressed),
              Declared("fuzzDrainCaches", "B", DrainCaches),
              Declared("fuzzThreadNumber", "I", ThreadNumber),
              Declared("fuzzMilliseconds", "d", Milliseconds),
              Declared("fuzzReadConfig", "@*B", ReadConfig),
              Declared("fuzzEngineVersion", "@", EngineVersion),
              Declared("fuzzSupportsMode", "BC", bridge::SupportsMode),
              Declared("fuzzCountRetainsOn", "Q@", bridge::CountRetainsOn),
              Declared("fuzzMakeWeak", "Q@", MakeWeak),
              Declared("fuzzLoadWeak", "@Q", LoadWeak, bridge::Ownership::kRetained),
              Declared("fuzzDestroyWeak", "vQ", DestroyWeak),
              Declared("fuzzWriteFile", "@*@", WriteFile),
              Declared("fuzzReadFile", "@*", ReadFile),
          }};
}

}  // namespace bridgefuzz
