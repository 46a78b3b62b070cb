// For a libnode from which the linker has dropped V8's own platform, as it has from Node 24's.
// Node's gives the worker threads.

#include <node.h>

#include <thread>

#include "runtime/engine/platform.h"

namespace bridge::engine {
namespace {

constexpr uint32_t kDelegateSlot = 1;  // The realm has the first.

node::MultiIsolatePlatform* platform = nullptr;

struct Delegate final : node::IsolatePlatformDelegate {
  explicit Delegate(std::shared_ptr<v8::TaskRunner> tasks) : queue(std::move(tasks)) {}

  static Delegate* Of(v8::Isolate* isolate) {
    return static_cast<Delegate*>(isolate->GetData(kDelegateSlot));
  }

  std::shared_ptr<v8::TaskRunner> GetForegroundTaskRunner() override { return queue; }
  bool IdleTasksEnabled() override { return false; }

  const std::shared_ptr<v8::TaskRunner> queue;
};

}  // namespace

void StartPlatform() {
  const int threads = static_cast<int>(std::thread::hardware_concurrency());
  platform = node::MultiIsolatePlatform::Create(std::max(threads - 1, 1)).release();
  v8::V8::InitializePlatform(platform);
}

v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters,
                        std::shared_ptr<v8::TaskRunner> tasks) {
  v8::Isolate* isolate = v8::Isolate::Allocate();
  auto* delegate = new Delegate(std::move(tasks));
  platform->RegisterIsolate(isolate, delegate);
  v8::Isolate::Initialize(isolate, parameters);
  isolate->SetData(kDelegateSlot, delegate);
  return isolate;
}

void DeleteIsolate(v8::Isolate* isolate) {
  const std::unique_ptr<Delegate> delegate(Delegate::Of(isolate));
  platform->DisposeIsolate(isolate);
}

}  // namespace bridge::engine
