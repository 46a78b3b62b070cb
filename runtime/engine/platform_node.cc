// For a libnode from which the linker has dropped V8's own platform, as it has from Node 24's.
// Node's gives the worker threads, and the task queue of each isolate is here.

#include <node.h>

#include <map>
#include <mutex>
#include <thread>

#include "runtime/engine/platform.h"

namespace bridge::engine {
namespace {

constexpr uint32_t kDelegateSlot = 1;  // The realm has the first.

node::MultiIsolatePlatform* platform = nullptr;

class TaskQueue final : public v8::TaskRunner {
 public:
  std::unique_ptr<v8::Task> TakeDue() {
    const std::lock_guard lock(mutex_);
    if (tasks_.empty() || tasks_.begin()->first > platform->MonotonicallyIncreasingTime())
      return nullptr;
    return std::move(tasks_.extract(tasks_.begin()).mapped());
  }

  bool IdleTasksEnabled() override { return false; }
  bool NonNestableTasksEnabled() const override { return true; }

 private:
  void PostDelayedTaskImpl(std::unique_ptr<v8::Task> task, double seconds,
                           const v8::SourceLocation& /*from*/) override {
    const std::lock_guard lock(mutex_);
    tasks_.emplace(platform->MonotonicallyIncreasingTime() + seconds, std::move(task));
  }
  void PostTaskImpl(std::unique_ptr<v8::Task> task, const v8::SourceLocation& from) override {
    PostDelayedTaskImpl(std::move(task), 0, from);
  }
  void PostNonNestableTaskImpl(std::unique_ptr<v8::Task> task,
                               const v8::SourceLocation& from) override {
    PostDelayedTaskImpl(std::move(task), 0, from);
  }

  std::mutex mutex_;  // A leaf. V8's threads post too.
  std::multimap<double, std::unique_ptr<v8::Task>> tasks_;
};

struct Delegate final : node::IsolatePlatformDelegate {
  static Delegate* Of(v8::Isolate* isolate) {
    return static_cast<Delegate*>(isolate->GetData(kDelegateSlot));
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner() override { return queue; }
  bool IdleTasksEnabled() override { return false; }

  const std::shared_ptr<TaskQueue> queue = std::make_shared<TaskQueue>();
};

}  // namespace

void StartPlatform() {
  const int threads = static_cast<int>(std::thread::hardware_concurrency());
  platform = node::MultiIsolatePlatform::Create(std::max(threads - 1, 1)).release();
  v8::V8::InitializePlatform(platform);
}

v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters) {
  v8::Isolate* isolate = v8::Isolate::Allocate();
  auto* delegate = new Delegate();
  platform->RegisterIsolate(isolate, delegate);
  v8::Isolate::Initialize(isolate, parameters);
  isolate->SetData(kDelegateSlot, delegate);
  return isolate;
}

void DeleteIsolate(v8::Isolate* isolate) {
  const std::unique_ptr<Delegate> delegate(Delegate::Of(isolate));
  platform->DisposeIsolate(isolate);
}

bool RunEngineTask(v8::Isolate* isolate) {
  const std::unique_ptr<v8::Task> task = Delegate::Of(isolate)->queue->TakeDue();
  if (task != nullptr) task->Run();
  return task != nullptr;
}

}  // namespace bridge::engine
