// V8's own platform, but for its task queues, which have no way to wake an event loop.

#include <libplatform/libplatform.h>

#include <map>
#include <mutex>

#include "runtime/engine/platform.h"

namespace bridge::engine {
namespace {

using Task = std::unique_ptr<v8::Task>;
using Job = std::unique_ptr<v8::JobTask>;
using Runner = std::shared_ptr<v8::TaskRunner>;

class Platform final : public v8::Platform {
 public:
  void Register(v8::Isolate* isolate, Runner tasks) {
    const std::lock_guard lock(mutex_);
    runners_[isolate] = std::move(tasks);
  }

  // Another thread's new isolate may have the address already.
  void Forget(v8::Isolate* isolate, const Runner& tasks) {
    const std::lock_guard lock(mutex_);
    if (const auto found = runners_.find(isolate);
        found != runners_.end() && found->second == tasks)
      runners_.erase(found);
  }

  Runner RunnerOf(v8::Isolate* isolate) {
    const std::lock_guard lock(mutex_);
    return runners_.at(isolate);
  }

 private:
  v8::PageAllocator* GetPageAllocator() override { return own_->GetPageAllocator(); }
  int NumberOfWorkerThreads() override { return own_->NumberOfWorkerThreads(); }
  double MonotonicallyIncreasingTime() override { return own_->MonotonicallyIncreasingTime(); }
  double CurrentClockTimeMillis() override { return own_->CurrentClockTimeMillis(); }
  StackTracePrinter GetStackTracePrinter() override { return own_->GetStackTracePrinter(); }
  v8::TracingController* GetTracingController() override { return own_->GetTracingController(); }

#if V8_MAJOR_VERSION >= 13
  Runner GetForegroundTaskRunner(v8::Isolate* isolate, v8::TaskPriority /*priority*/) override {
    return RunnerOf(isolate);
  }
#else
  Runner GetForegroundTaskRunner(v8::Isolate* isolate) override { return RunnerOf(isolate); }
#endif

#if V8_MAJOR_VERSION >= 12
  using Place = const v8::SourceLocation&;
  void PostTaskOnWorkerThreadImpl(v8::TaskPriority /*priority*/, Task task,
                                  Place /*from*/) override {
    CallSoon(std::move(task));
  }
  void PostDelayedTaskOnWorkerThreadImpl(v8::TaskPriority /*priority*/, Task task, double seconds,
                                         Place /*from*/) override {
    CallLater(std::move(task), seconds);
  }
  std::unique_ptr<v8::JobHandle> CreateJobImpl(v8::TaskPriority priority, Job job,
                                               Place /*from*/) override {
    return own_->CreateJob(priority, std::move(job));
  }
#else
  void CallOnWorkerThread(Task task) override { CallSoon(std::move(task)); }
  void CallDelayedOnWorkerThread(Task task, double seconds) override {
    CallLater(std::move(task), seconds);
  }
  std::unique_ptr<v8::JobHandle> PostJob(v8::TaskPriority priority, Job job) override {
    return own_->PostJob(priority, std::move(job));
  }
#if V8_MAJOR_VERSION > 10 || V8_MINOR_VERSION >= 5
  std::unique_ptr<v8::JobHandle> CreateJob(v8::TaskPriority priority, Job job) override {
    return own_->CreateJob(priority, std::move(job));
  }
#endif
#endif

  // Every version has these two, and the default platform has one priority.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  void CallSoon(Task task) { own_->CallOnWorkerThread(std::move(task)); }
  void CallLater(Task task, double seconds) {
    own_->CallDelayedOnWorkerThread(std::move(task), seconds);
  }
#pragma clang diagnostic pop

  const std::unique_ptr<v8::Platform> own_ = v8::platform::NewDefaultPlatform();
  std::mutex mutex_;
  std::map<v8::Isolate*, Runner> runners_;
};

Platform* platform = nullptr;

}  // namespace

void StartPlatform() {
  platform = new Platform();
  v8::V8::InitializePlatform(platform);
}

v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters, Runner tasks) {
  v8::Isolate* isolate = v8::Isolate::Allocate();
  platform->Register(isolate, std::move(tasks));
  v8::Isolate::Initialize(isolate, parameters);
  return isolate;
}

void DeleteIsolate(v8::Isolate* isolate) {
  const Runner tasks = platform->RunnerOf(isolate);
  isolate->Dispose();  // It may still ask for the queue.
  platform->Forget(isolate, tasks);
}

}  // namespace bridge::engine
