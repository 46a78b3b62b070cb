// V8's own platform.

#include <libplatform/libplatform.h>

#include "runtime/engine/platform.h"

namespace bridge::engine {
namespace {

v8::Platform* platform = nullptr;

}  // namespace

void StartPlatform() {
  platform = v8::platform::NewDefaultPlatform().release();
  v8::V8::InitializePlatform(platform);
}

v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters) {
  return v8::Isolate::New(parameters);
}

void DeleteIsolate(v8::Isolate* isolate) {
  // The platform keys its task queues by address, so it must forget this one before it is free.
  v8::platform::NotifyIsolateShutdown(platform, isolate);
  isolate->Dispose();
}

bool RunEngineTask(v8::Isolate* isolate) {
  return v8::platform::PumpMessageLoop(platform, isolate);
}

}  // namespace bridge::engine
