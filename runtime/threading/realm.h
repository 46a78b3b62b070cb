#ifndef RUNTIME_THREADING_REALM_H_
#define RUNTIME_THREADING_REALM_H_

#include <v8.h>

#include <array>
#include <atomic>
#include <cassert>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

#include "bridge.h"
#include "runtime/engine/isolate.h"
#include "runtime/objc/retained.h"
#include "runtime/threading/census.h"
#include "runtime/threading/event_loop.h"

namespace bridge {

class IsolateLock;

// The places of a realm's parts. Each part may use those before it, and they are dropped in
// reverse.
enum class PartSlot : uint8_t {
  kReferences,
  kLifetime,
  kBindings,
  kStructs,
  kMemory,
  kTimers,
  kWorkers,
  kCount,
};

// One runtime's isolate and context, and the only way into them.
//
// The embedder's Runtime owns it, and so does each thread for as long as it is inside or waiting to
// be; the last of them disposes the isolate. Native code refers to it with a weak_ptr, an identity
// that a later realm at the same address cannot fake.
//
//   open --Close()--> closing: entries are refused --teardown, on its own thread--> closed
class Realm : public std::enable_shared_from_this<Realm> {
 public:
  // State that a higher layer keeps in a realm, guarded by the Locker.
  class Part {
   public:
    Part() = default;
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    virtual ~Part() = default;

    // No JavaScript may run, and nothing may be allocated on its heap.
    virtual void BeforeCollection(const IsolateLock& /*lock*/, Collection /*kind*/) {}
    virtual void EndEntry(const IsolateLock& /*lock*/) {}
    // After the outermost entry's microtasks. Says whether it may have run JavaScript.
    virtual bool EndJob(const IsolateLock& /*lock*/) { return false; }
    // The steps of teardown. The first runs without the Locker, so it can wait for other threads.
    virtual void Stop() {}
    virtual void TearDown(const IsolateLock& /*lock*/) {}
  };

  using Body = std::function<void(const IsolateLock&)>;
  using ErrorHandler =
      std::function<void(const IsolateLock&, v8::Local<v8::Value> exception, const ScriptError&)>;

  // It belongs to the calling thread.
  static std::shared_ptr<Realm> Create(RuntimeOptions options);

  // Runs `body` under the Locker, unless the realm is closing, and says whether it ran. An
  // exception that `body` leaves pending is handed to the native call below it, or else reported.
  template <typename Function>
  bool Enter(Function body) {
    return Run(std::ref(body), Stage::kOpen);
  }
  template <typename Function>
  static bool Enter(const std::weak_ptr<Realm>& realm, Function body) {
    const std::shared_ptr<Realm> alive = realm.lock();
    return alive != nullptr && alive->Enter(std::move(body));
  }

  // Like Enter(), for a `body` that only reads. It is no job, so nothing that waits for the end of
  // one happens: no microtask, release or teardown.
  void Inspect(const Body& body);

  // A task that enters this realm, if it is still open by then.
  EventLoop::Task AsTask(Body body);
  void Post(Body body) { loop_->Post(AsTask(std::move(body))); }

  // From any thread, inside the realm or not.
  void Close();
  bool IsClosed() const { return stage_ == Stage::kClosed; }

  // Ends the script that is running, and lets no other start. From any thread.
  void Interrupt();

  template <typename T>
  void Install(const IsolateLock& /*lock*/, std::unique_ptr<T> part) {
    parts_[static_cast<size_t>(T::kSlot)] = std::move(part);
  }

  void Report(const IsolateLock& lock, v8::Local<v8::Value> exception,
              v8::Local<v8::Message> message = {});
  void SetErrorHandler(ErrorHandler handler) { error_handler_ = std::move(handler); }
  void WatchCollections(std::function<void(Collection)> watcher) {
    on_collection_ = std::move(watcher);
  }
  void Log(ConsoleLevel level, std::string_view text) const { options_.on_console(level, text); }

  bool OnItsThread() const { return std::this_thread::get_id() == thread_; }
  v8::Isolate* isolate() const { return isolate_.get(); }
  EventLoop& loop() const { return *loop_; }
  const RuntimeOptions& options() const { return options_; }

 private:
  friend class IsolateLock;
  enum class Stage : uint8_t { kOpen, kClosing, kTearingDown, kClosed };

  explicit Realm(RuntimeOptions options);

  static Realm& Of(v8::Isolate* isolate) { return *static_cast<Realm*>(isolate->GetData(0)); }
  void MakeContext();
  bool Run(const Body& body, Stage required);
  void RunLocked(const Body& body, std::vector<objc::Retained>& for_caller);
  void EndJob(const IsolateLock& lock);
  void TrackRejection(const v8::PromiseRejectMessage& rejection);
  void StartCollection(v8::GCType type);
  void RunEngineTask();
  void FinishClosing();

  Counted<Population::kRuntimes> counted_;
  const RuntimeOptions options_;
  std::function<void(Collection)> on_collection_ =
      options_.on_collection;  // Guarded by the Locker.
  const std::thread::id thread_ = std::this_thread::get_id();
  const std::shared_ptr<EventLoop> loop_ = EventLoop::OfThisThread();
  const engine::OwnedIsolate isolate_ = engine::MakeIsolate();
  // Of its own thread, until teardown.
  std::unique_ptr<engine::KeptThreadState> thread_state_ =
      std::make_unique<engine::KeptThreadState>(isolate());
  std::atomic<Stage> stage_ = Stage::kOpen;
  std::atomic<bool> interrupted_ = false;
  std::function<void()> wake_for_engine_;  // Posts RunEngineTask(), unless that is pending.

  // Guarded by the Locker, and empty once closed.
  v8::Global<v8::Context> context_;
  std::array<std::unique_ptr<Part>, static_cast<size_t>(PartSlot::kCount)> parts_;
  const IsolateLock* innermost_ = nullptr;
  std::vector<v8::Global<v8::Promise>> unhandled_rejections_;
  ErrorHandler error_handler_;
  EventLoop::TimerId engine_timer_;  // For the next of V8's delayed tasks.
  EventLoop::Hold engine_work_;      // While V8's threads work on what a script awaits.
};

// Whether the calling thread is past where V8 would have thrown a RangeError for want of stack.
bool StackIsNearlyFull();

// Proof that the calling thread is inside a realm: it holds the Locker, and the context is entered.
// There is one for each entry, nested ones included.
class IsolateLock {
 public:
  IsolateLock(const IsolateLock&) = delete;
  IsolateLock& operator=(const IsolateLock&) = delete;
  ~IsolateLock() { realm_.innermost_ = outer_; }

  // For callbacks from V8.
  static const IsolateLock& Current(v8::Isolate* isolate) {
    assert(v8::Locker::IsLocked(isolate));
    return *Realm::Of(isolate).innermost_;
  }

  Realm& realm() const { return realm_; }
  v8::Isolate* isolate() const { return realm_.isolate(); }
  v8::Local<v8::Context> context() const { return context_; }
  Surface surface() const { return realm_.options().surface; }

  template <typename T>
  T& Get() const {
    return static_cast<T&>(*realm_.parts_[static_cast<size_t>(T::kSlot)]);
  }

  // Autoreleases an object into the pool of the native code that made this entry, so that it
  // outlives both the entry's own pool and any collection once the Locker is given up.
  void KeepForCaller(objc::Retained object) const { for_caller_.push_back(std::move(object)); }

  // In an interrupted realm this ends the script instead: an exception would replace the
  // termination, and could be caught.
  void Throw(v8::Local<v8::Value> exception) const;

  // While one exists, the first exception that escapes a callback into JavaScript is kept for the
  // native call that it interrupted, to be thrown again when no native frame is in the way.
  class CallbackException {
   public:
    explicit CallbackException(const IsolateLock& lock)
        : lock_(lock), outer_(std::exchange(lock.callback_exception_, this)) {}
    CallbackException(const CallbackException&) = delete;
    CallbackException& operator=(const CallbackException&) = delete;
    [[gnu::always_inline]] ~CallbackException() { lock_.callback_exception_ = outer_; }

    // Says whether there was one.
    [[gnu::always_inline]] bool Rethrow() const {
      if (exception_.IsEmpty()) return false;
      lock_.Throw(exception_.Get(lock_.isolate()));
      return true;
    }

   private:
    friend class Realm;

    const IsolateLock& lock_;
    CallbackException* outer_;
    v8::Global<v8::Value> exception_;
  };

 private:
  friend class Realm;

  IsolateLock(Realm& realm, v8::Local<v8::Context> context, std::vector<objc::Retained>& for_caller)
      : realm_(realm),
        context_(context),
        for_caller_(for_caller),
        outer_(std::exchange(realm.innermost_, this)) {}

  Realm& realm_;
  v8::Local<v8::Context> context_;
  std::vector<objc::Retained>& for_caller_;
  const IsolateLock* outer_;
  mutable CallbackException* callback_exception_ = nullptr;
};

}  // namespace bridge

#endif  // RUNTIME_THREADING_REALM_H_
