#include "runtime/engine/isolate.h"

#include <string>

#include "runtime/engine/platform.h"

namespace bridge::engine {
namespace {

v8::ArrayBuffer::Allocator* allocator = nullptr;

}  // namespace

void Start(std::string_view flags) {
  // Forced collections need V8's gc extension. The bridge's own `gc` replaces the global it adds.
  const std::string all_flags = "--expose-gc " + std::string(flags);
  v8::V8::SetFlagsFromString(all_flags.c_str());

  allocator = v8::ArrayBuffer::Allocator::NewDefaultAllocator();
  StartPlatform();
  v8::V8::Initialize();
}

void DisposeIsolate::operator()(v8::Isolate* isolate) const {
  tasks->Close();  // A task may use the isolate as it is destroyed.
  DeleteIsolate(isolate);
}

OwnedIsolate MakeIsolate() {
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator = allocator;
  const auto tasks = std::make_shared<TaskQueue>();
  return {NewIsolate(parameters, tasks), DisposeIsolate{tasks}};
}

}  // namespace bridge::engine
