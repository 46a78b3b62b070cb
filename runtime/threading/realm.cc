#include "runtime/threading/realm.h"

#include <algorithm>
#include <cassert>
#include <optional>
#include <ranges>

#include "runtime/threading/script_error.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridge {
namespace {

// V8 keeps a row for each thread that has entered an isolate, and dispatch threads come and go.
class VisitedRealms {
 public:
  VisitedRealms() = default;
  VisitedRealms(const VisitedRealms&) = delete;
  VisitedRealms& operator=(const VisitedRealms&) = delete;
  ~VisitedRealms() {
    for (const std::weak_ptr<Realm>& visited : realms_) {
      const std::shared_ptr<Realm> realm = visited.lock();
      if (realm != nullptr && !v8::Locker::IsLocked(realm->isolate())) {
        realm->isolate()->DiscardThreadSpecificMetadata();
      }
    }
  }

  void Add(const std::shared_ptr<Realm>& realm) {
    std::erase_if(realms_, [](const auto& visited) { return visited.expired(); });
    const bool known = std::ranges::any_of(realms_, [&](const auto& visited) {
      return !visited.owner_before(realm) && !realm.owner_before(visited);
    });
    if (!known) realms_.push_back(realm);
  }

 private:
  std::vector<std::weak_ptr<Realm>> realms_;
};

const PerThread<VisitedRealms> kVisitedRealms("visited-isolates");

constexpr uintptr_t kStackForNativeCode = uintptr_t{160} * 1024;

uintptr_t StackPosition() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

uintptr_t StackEnd() {
  thread_local const uintptr_t end = objc::StackEnd();
  return end;
}

// V8 assumes a megabyte of stack, and Apple's dispatch threads have half of that.
void LimitStack(v8::Isolate* isolate) {
  constexpr uintptr_t kForScripts = uintptr_t{960} * 1024;
  isolate->SetStackLimit(std::max(StackEnd() + kStackForNativeCode, StackPosition() - kForScripts));
}

}  // namespace

bool StackIsNearlyFull() { return StackPosition() < StackEnd() + kStackForNativeCode; }

std::shared_ptr<Realm> Realm::Create(RuntimeOptions options) {
  // Not make_shared: each extended class keeps a weak_ptr for good, and would keep the whole
  // realm's memory with it.
  std::shared_ptr<Realm> realm(new Realm(std::move(options)));
  realm->MakeContext();
  return realm;
}

Realm::Realm(RuntimeOptions options) : options_(std::move(options)) {}

void Realm::MakeContext() {
  const engine::Locker locker(isolate());
  const v8::Isolate::Scope isolate_scope(isolate());
  const v8::HandleScope handles(isolate());
  isolate()->SetData(0, this);
  context_.Reset(isolate(), v8::Context::New(isolate()));

  isolate()->SetCaptureStackTraceForUncaughtExceptions(true, kStackTraceDepth);
  isolate()->SetMicrotasksPolicy(v8::MicrotasksPolicy::kExplicit);
  isolate()->AddMessageListener([](v8::Local<v8::Message> message, v8::Local<v8::Value> exception) {
    const IsolateLock& lock = IsolateLock::Current(v8::Isolate::GetCurrent());
    lock.realm().Report(lock, exception, message);
  });
  isolate()->SetPromiseRejectCallback([](v8::PromiseRejectMessage rejection) {
    Of(v8::Isolate::GetCurrent()).TrackRejection(rejection);
  });
  isolate()->AddGCPrologueCallback([](v8::Isolate* isolate, v8::GCType type, v8::GCCallbackFlags) {
    Of(isolate).StartCollection(type);
  });
  const auto posted = std::make_shared<std::atomic<bool>>();
  const EventLoop::Task run = AsTask([this, posted](const IsolateLock& /*lock*/) {
    *posted = false;
    RunEngineTask();
  });
  wake_for_engine_ = [loop = loop_, posted, run] {
    if (!posted->exchange(true)) loop->Post(run);
  };
  engine::TasksOf(isolate_).SetWaker(wake_for_engine_);
}

void Realm::StartCollection(v8::GCType type) {
  // The other types announce steps of a collection, not one of its own.
  if (type == v8::kGCTypeIncrementalMarking || type == v8::kGCTypeProcessWeakCallbacks) return;
  if (innermost_ == nullptr) return;
  const Collection kind =
      type == v8::kGCTypeMarkSweepCompact ? Collection::kFull : Collection::kYoung;
  if (on_collection_) on_collection_(kind);
  for (const std::unique_ptr<Part>& part : parts_) {
    if (part != nullptr) part->BeforeCollection(*innermost_, kind);
  }
  wake_for_engine_();  // Even if it leaves no task: saved schedules count the points of that entry.
}

// A delayed task keeps no loop waiting: most are V8's own tidying, many seconds away.
void Realm::RunEngineTask() {
  engine::TaskQueue& tasks = engine::TasksOf(isolate_);
  loop_->Cancel(engine_timer_);
  if (const engine::TaskQueue::Task task = tasks.TakeDue()) {
    task->Run();
    wake_for_engine_();
  } else if (const auto due = tasks.NextDue()) {
    engine_timer_ = loop_->PostAt(*due, wake_for_engine_, EventLoop::Awaited::kNo);
  }
}

EventLoop::Task Realm::AsTask(Body body) {
  return [realm = weak_from_this(), body = std::move(body)] { Enter(realm, std::cref(body)); };
}

bool Realm::Run(const Body& body, Stage required) {
  const std::shared_ptr<Realm> self = shared_from_this();
  const bool outermost = !v8::Locker::IsLocked(isolate());
  if (outermost && !OnItsThread()) kVisitedRealms.Get().Add(self);
  std::vector<objc::Retained> for_caller;
  bool admitted = false;
  {
    // It drains once the Locker is free, so that a -dealloc which waits holds up no other thread.
    std::optional<objc::AutoreleasePool> pool;
    if (outermost) pool.emplace();
    const engine::Locker locker(
        isolate(), required == Stage::kTearingDown ? std::move(thread_state_) : nullptr);
    admitted = stage_ == required && !(required == Stage::kOpen && interrupted_);
    if (admitted) RunLocked(body, for_caller);
  }
  for (objc::Retained& object : for_caller) std::move(object).Autorelease();
  if (admitted && outermost && OnItsThread()) FinishClosing();
  return admitted;
}

void Realm::RunLocked(const Body& body, std::vector<objc::Retained>& for_caller) {
  const v8::Isolate::Scope isolate_scope(isolate());
  if (innermost_ == nullptr) LimitStack(isolate());
  const v8::HandleScope handles(isolate());
  const v8::Local<v8::Context> context = context_.Get(isolate());
  const v8::Context::Scope context_scope(context);
  const IsolateLock lock(*this, context, for_caller);
  {
    const v8::HandleScope body_handles(isolate());
    const v8::TryCatch try_catch(isolate());
    body(lock);
    if (try_catch.HasCaught() && try_catch.CanContinue()) {
      IsolateLock::CallbackException* waiting =
          lock.outer_ == nullptr ? nullptr : lock.outer_->callback_exception_;
      if (waiting != nullptr && waiting->exception_.IsEmpty()) {
        waiting->exception_.Reset(isolate(), try_catch.Exception());
      } else {
        Report(lock, try_catch.Exception(), try_catch.Message());
      }
    }
  }
  for (const std::unique_ptr<Part>& part : parts_) {
    if (part != nullptr) part->EndEntry(lock);
  }
  if (lock.outer_ == nullptr && stage_ < Stage::kTearingDown) EndJob(lock);
}

void Realm::EndJob(const IsolateLock& lock) {
  for (bool ran_script = true; ran_script;) {
    if (!interrupted_) isolate()->PerformMicrotaskCheckpoint();
    isolate()->ClearKeptObjects();
    ran_script = !unhandled_rejections_.empty();
    for (const v8::Global<v8::Promise>& promise : std::exchange(unhandled_rejections_, {})) {
      const v8::HandleScope handles(isolate());
      if (!promise.Get(isolate())->HasHandler()) Report(lock, promise.Get(isolate())->Result());
    }
    for (const std::unique_ptr<Part>& part : parts_) {
      if (part != nullptr && part->EndJob(lock)) ran_script = true;
    }
  }
  engine_work_ = isolate()->HasPendingBackgroundTasks() ? loop_->KeepBusy() : nullptr;
}

void Realm::Inspect(const Body& body) {
  const std::shared_ptr<Realm> self = shared_from_this();
  if (!v8::Locker::IsLocked(isolate()) && !OnItsThread()) kVisitedRealms.Get().Add(self);
  const engine::Locker locker(isolate());
  if (stage_ != Stage::kOpen) return;
  const v8::Isolate::Scope isolate_scope(isolate());
  const v8::HandleScope handles(isolate());
  std::vector<objc::Retained> for_caller;
  body(IsolateLock(*this, context_.Get(isolate()), for_caller));
}

void Realm::TrackRejection(const v8::PromiseRejectMessage& rejection) {
  if (rejection.GetEvent() == v8::kPromiseRejectWithNoHandler) {
    unhandled_rejections_.emplace_back(isolate(), rejection.GetPromise());
  }
}

void Realm::Report(const IsolateLock& lock, v8::Local<v8::Value> exception,
                   v8::Local<v8::Message> message) {
  if (interrupted_) return;
  const ScriptError error = DescribeError(lock, exception, message);
  if (error_handler_) {
    error_handler_(lock, exception, error);
  } else {
    options_.on_error(error);
  }
}

void Realm::Interrupt() {
  // In this order: whoever was admitted holds the Locker, so the termination is theirs.
  interrupted_ = true;
  isolate()->TerminateExecution();
}

void Realm::Close() {
  SchedulePoint("teardown-refuse");
  Stage open = Stage::kOpen;
  const bool first = stage_.compare_exchange_strong(open, Stage::kClosing);
  if (!OnItsThread()) {
    if (first) loop_->Post([self = shared_from_this()] { self->Close(); });
  } else if (!v8::Locker::IsLocked(isolate())) {
    FinishClosing();
  }
}

void Realm::FinishClosing() {
  Stage closing = Stage::kClosing;
  if (!stage_.compare_exchange_strong(closing, Stage::kTearingDown)) return;
  const std::shared_ptr<Realm> self = shared_from_this();
  // Whoever was let in before the refusal may still start workers and timers, so wait them out.
  Run([](const IsolateLock& /*lock*/) {}, Stage::kTearingDown);
  SchedulePoint("teardown-stop");
  for (const std::unique_ptr<Part>& part : parts_ | std::views::reverse) {
    if (part != nullptr) part->Stop();
  }
  Run(
      [this](const IsolateLock& lock) {
        for (const std::unique_ptr<Part>& part : parts_ | std::views::reverse) {
          if (part != nullptr) part->TearDown(lock);
        }
        SchedulePoint("teardown-caches");
        for (std::unique_ptr<Part>& part : parts_ | std::views::reverse) part.reset();
        unhandled_rejections_.clear();
        loop_->Cancel(engine_timer_);
        engine_work_ = nullptr;
        error_handler_ = nullptr;
        context_.Reset();
        stage_ = Stage::kClosed;
      },
      Stage::kTearingDown);
}

void IsolateLock::Throw(v8::Local<v8::Value> exception) const {
  if (realm_.interrupted_) {
    isolate()->TerminateExecution();
  } else {
    isolate()->ThrowException(exception);
  }
}

}  // namespace bridge
