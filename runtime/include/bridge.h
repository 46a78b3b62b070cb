#ifndef RUNTIME_INCLUDE_BRIDGE_H_
#define RUNTIME_INCLUDE_BRIDGE_H_

// The V8 <-> Objective-C bridge, as an embedder sees it. docs/runtime.md describes its behaviour.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bridge {

// ---- The process ----

// Starts V8 and the Objective-C back end. Call it once, on the main thread, before anything else
// here and before other threads use Objective-C. V8's flags cannot change afterwards.
void Initialize(std::string_view v8_flags = {});

std::string EngineVersion();

enum class LifetimeMode : uint8_t { kResurrecting, kRooted, kCanary };
enum class LifetimeScope : uint8_t { kExtended, kAll };

// Resurrection needs a V8 with WeakCallbackType::kFinalizer.
bool SupportsMode(LifetimeMode mode);

// Clears the calling thread's caches. It happens by itself as a thread exits; a thread that owns a
// runtime calls it before destroying its last one.
void DrainThreadCaches();

// What the bridge holds in the whole process. All but `thread_caches` are 0 once every runtime is
// gone and native code has let go of what JavaScript gave it.
struct ProcessCensus {
  size_t runtimes = 0;
  size_t retains = 0;  // One for each runtime and object with a wrapper or a pending release.
  size_t blocks = 0;   // Made from JavaScript functions.
  size_t adapters = 0;
  size_t states = 0;  // Of canary mode, unswept ones too.
  size_t thread_caches = 0;
};
ProcessCensus TakeProcessCensus();

// How many runtimes retain the object, for a wrapper or a pending release. It sends the object no
// message, so a -dealloc may ask.
size_t CountRetainsOn(const void* object);

// A zeroing weak reference to an Objective-C object, which GCC's runtime does not otherwise have.
// Any thread may load it, also while another makes the object's last release.
class WeakObject {
 public:
  explicit WeakObject(void* object);
  WeakObject(const WeakObject&) = delete;
  WeakObject& operator=(const WeakObject&) = delete;
  ~WeakObject();

  // Null once the object has begun to deallocate. Otherwise the caller must release it.
  [[nodiscard]] void* LoadRetained() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// ---- What reflection cannot tell ----
//
// Types are Objective-C type encodings without offsets, where `B` is a boolean, `@?<v@?@>` a block
// with its own signature, `@"NSArray"` an object of a class, and `^@` or `^@"NSError"` in last
// place an `NSError**` that JavaScript may leave out. Foundation is described already.

enum class Ownership : uint8_t { kByConvention, kRetained, kNotRetained };

struct MethodDeclaration {
  std::string class_name;  // Its subclasses inherit the declaration. A protocol's is "<Name>".
  std::string selector;    // "-count", "+new"
  std::string types = {};  // "v@:B". Empty keeps what reflection says.
  bool accessor = false;   // A getter, which a `setName:` method makes writable.
  Ownership result = Ownership::kByConvention;
  bool requires_blocks = false;       // It calls its blocks without testing for nil.
  std::vector<size_t> consumed = {};  // The parameters that it releases, the first being 0.
  // Of an accessor, if its name and its setter do not follow from the selector.
  std::string property = {};
  std::string setter = {};
  // These two count only on Surface::kNativeScript.
  bool is_property = false;   // There it is an accessor.
  bool wraps_result = false;  // There a string, number or date that it gives stays an object.
};

struct FunctionDeclaration {
  std::string name;
  std::string types;  // "v@" for `void f(id)`
  void* address = nullptr;
  Ownership result = Ownership::kNotRetained;
};

struct ConstantDeclaration {
  std::string name;
  std::string type;
  const void* address = nullptr;  // Of the variable.
};

struct StructDeclaration {
  std::string name;
  std::string type;  // "{CGPoint=dd}"
  std::vector<std::string> fields;
};

struct EnumDeclaration {
  struct Member {
    std::string name;  // In full: "NSOrderedSame". It is a global too.
    int64_t value = 0;
  };
  std::string name;  // Empty if it has none.
  std::vector<Member> members;
};

struct Metadata {
  std::vector<MethodDeclaration> methods = {};
  std::vector<FunctionDeclaration> functions = {};
  std::vector<ConstantDeclaration> constants = {};
  std::vector<StructDeclaration> structs = {};
  std::vector<EnumDeclaration> enums = {};
};

// Extends the process's table, for names that no script has used yet. If a declaration is
// malformed, adds nothing and returns the reason.
[[nodiscard]] std::optional<std::string> Declare(const Metadata& metadata);

// ---- Runtimes ----

struct WrapperLifetime {
  LifetimeMode mode = LifetimeMode::kResurrecting;
  LifetimeScope scope = LifetimeScope::kExtended;
  std::optional<bool> warnings = {};  // On by default, except in release builds.
};

// How scripts see the properties that headers declare: as methods, or as NativeScript's accessors.
enum class Surface : uint8_t { kMethods, kNativeScript };

struct ScriptError {
  std::string message;
  std::string file;
  int line = 0;
  std::string stack;
};

enum class ConsoleLevel : uint8_t { kLog, kWarning, kError };
enum class Collection : uint8_t { kYoung, kFull };

// The callbacks run on whichever thread runs JavaScript. Workers inherit all but `on_collection`.
struct RuntimeOptions {
  WrapperLifetime lifetime = {};
  // Uncaught exceptions and unhandled rejections. By default they go to stderr.
  std::function<void(const ScriptError&)> on_error = {};
  // By default, logs go to stdout and the rest to stderr.
  std::function<void(ConsoleLevel, std::string_view)> on_console = {};
  // Called as each collection starts. It must not use the runtime.
  std::function<void(Collection)> on_collection = {};
  Surface surface = Surface::kMethods;
};

// Replaces `on_collection` of the runtime whose script has called the native code that calls this.
// That may be a worker's runtime, which an embedder cannot otherwise reach.
void WatchCollections(std::function<void(Collection)> on_collection);

// Applies "wrapperLifetime" and "surface" from the package.json beside `script`, if there is one.
// If the file is malformed, changes nothing and returns the reason. The second applies only the
// first key.
[[nodiscard]] std::optional<std::string> ReadAppConfig(const std::filesystem::path& script,
                                                       RuntimeOptions& options);
[[nodiscard]] std::optional<std::string> ReadAppConfig(const std::filesystem::path& script,
                                                       WrapperLifetime& lifetime);

// What one runtime holds.
struct RuntimeCensus {
  size_t wrappers = 0;  // Of objects and native blocks.
  size_t pending_releases = 0;
  size_t states = 0;
  size_t references = 0;  // JavaScript values that blocks and adapters hold.
  // Those whose object, block or adapter has died, and which the two above therefore leave out. The
  // runtime drops them as its next collection starts, or sooner.
  size_t unswept_states = 0;
  size_t unswept_references = 0;
};

// One V8 isolate and its event loop, which belong to the thread that made them. On the main thread
// the loop is the main dispatch queue, so runtimes there share it.
class Runtime {
 public:
  // Null if this V8 does not support the mode.
  static std::unique_ptr<Runtime> Create(RuntimeOptions options);

  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();  // Calls Shutdown().

  // Each of these is one JavaScript job, on any thread. If it throws, the error goes to `on_error`.
  // Evaluate() gives the script's value as a string, or nothing if it threw or the runtime is gone.
  std::optional<std::string> Evaluate(std::string_view source, std::string_view name = "<script>");
  bool RunModule(const std::filesystem::path& path);

  // On the runtime's thread. The first never waits. The second also waits for scripts' timers, busy
  // workers and functions given to dispatch_async. Both fire the thread's NSTimers that are due.
  void RunReadyTasks();
  void RunUntilIdle();

  // Refuses new entries at once, from any thread. The rest of teardown runs on the runtime's
  // thread: now, or when its current job ends, or, if asked for elsewhere, as an event-loop task.
  void Shutdown();

  // From any thread. It only reads.
  RuntimeCensus TakeCensus();

 private:
  struct State;
  explicit Runtime(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace bridge

#endif  // RUNTIME_INCLUDE_BRIDGE_H_
