#include "runtime/engine/isolate.h"

#include <libplatform/libplatform.h>

#include <string>

namespace bridge::engine {
namespace {

v8::Platform* platform = nullptr;
v8::ArrayBuffer::Allocator* allocator = nullptr;

}  // namespace

void Start(std::string_view flags) {
  // Forced collections need V8's gc extension. The bridge's own `gc` replaces the global it adds.
  const std::string all_flags = "--expose-gc " + std::string(flags);
  v8::V8::SetFlagsFromString(all_flags.c_str());
  platform = v8::platform::NewDefaultPlatform().release();
  allocator = v8::ArrayBuffer::Allocator::NewDefaultAllocator();
  v8::V8::InitializePlatform(platform);
  v8::V8::Initialize();
}

void DisposeIsolate::operator()(v8::Isolate* isolate) const {
  // The platform keys its task queues by address, so it must forget this one before it is free.
  v8::platform::NotifyIsolateShutdown(platform, isolate);
  isolate->Dispose();
}

OwnedIsolate MakeIsolate() {
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator = allocator;
  return OwnedIsolate(v8::Isolate::New(parameters));
}

bool RunEngineTask(v8::Isolate* isolate) {
  return v8::platform::PumpMessageLoop(platform, isolate);
}

}  // namespace bridge::engine
