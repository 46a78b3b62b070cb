// Built against a project's V8 before anything else is. It prints each step as it passes it, so
// that a crash says where the headers and the library disagree.

#include <v8.h>

#include <cstdio>
#include <memory>

#include "runtime/engine/platform.h"
#include "runtime/engine/task_queue.h"

namespace {

void Say(const char* step, const char* value = "") {
  std::printf("%s %s\n", step, value);
  std::fflush(stdout);
}

// Inline code reads the heap as the headers lay it out.
bool ReadsObjectsRightly(v8::Isolate* isolate, v8::Local<v8::Context> context) {
  const v8::Local<v8::ObjectTemplate> shape = v8::ObjectTemplate::New(isolate);
  shape->SetInternalFieldCount(2);
  const v8::Local<v8::Object> object = shape->NewInstance(context).ToLocalChecked();
  object->SetInternalField(1, v8::String::NewFromUtf8Literal(isolate, "probe"));
  return object->GetInternalField(1).As<v8::Value>()->IsString() &&
         object->Get(context, 0).ToLocalChecked()->IsUndefined();
}

// A template, so that the enumerator may be absent.
template <typename CallbackType>
void TryFinalizers(v8::Isolate* isolate) {
  if constexpr (requires { CallbackType::kFinalizer; }) {
    Say("declares-finalizers");
    v8::Global<v8::Object> handle;
    {
      const v8::HandleScope handles(isolate);
      handle.Reset(isolate, v8::Object::New(isolate));
    }
    handle.SetWeak(
        &handle,
        [](const v8::WeakCallbackInfo<v8::Global<v8::Object>>& info) {
          const v8::HandleScope handles(info.GetIsolate());
          if (info.GetParameter()->Get(info.GetIsolate())->IsObject()) Say("has-finalizers");
          info.GetParameter()->Reset();
        },
        CallbackType::kFinalizer);
    isolate->RequestGarbageCollectionForTesting(v8::Isolate::kFullGarbageCollection);
  }
}

}  // namespace

int main() {
  std::printf("headers %d.%d.%d\n", V8_MAJOR_VERSION, V8_MINOR_VERSION, V8_BUILD_NUMBER);
  Say("library", v8::V8::GetVersion());

  v8::V8::SetFlagsFromString("--expose-gc");
  bridge::engine::StartPlatform();
  v8::V8::Initialize();
  v8::Isolate::CreateParams parameters;
  parameters.array_buffer_allocator = v8::ArrayBuffer::Allocator::NewDefaultAllocator();
  v8::Isolate* isolate =
      bridge::engine::NewIsolate(parameters, std::make_shared<bridge::engine::TaskQueue>());
  const v8::Isolate::Scope isolate_scope(isolate);
  const v8::HandleScope handles(isolate);
  const v8::Local<v8::Context> context = v8::Context::New(isolate);
  const v8::Context::Scope context_scope(context);
  if (ReadsObjectsRightly(isolate, context)) Say("works");
  TryFinalizers<v8::WeakCallbackType>(isolate);
}
