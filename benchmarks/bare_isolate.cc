#include "benchmarks/bare_isolate.h"

#include <string>

#include "runtime/engine/compat.h"
#include "runtime/objc/retained.h"

namespace bridgefuzz {

namespace engine = bridge::engine;
namespace objc = bridge::objc;

struct BareIsolate::Owner {
  objc::Retained object;
  v8::Global<v8::Object> handle;
};

BareIsolate::BareIsolate() {
  const v8::Isolate::Scope scope(isolate_.get());
  const v8::HandleScope handles(isolate_.get());
  context_.Reset(isolate_.get(), v8::Context::New(isolate_.get()));
}

void BareIsolate::Make(const v8::FunctionCallbackInfo<v8::Value>& info) {
  v8::Isolate* isolate = info.GetIsolate();
  const v8::Local<v8::Object> made = static_cast<BareIsolate*>(isolate->GetData(0))
                                         ->objects_.Get(isolate)
                                         ->NewInstance(isolate->GetCurrentContext())
                                         .ToLocalChecked();
  auto* owner =
      new Owner{objc::Retained::Adopt(objc::Send<"init">(objc::SendToClass<"NSObject", "alloc">())),
                {isolate, made}};
  engine::SetPointerField(made, 0, owner);
  owner->handle.SetWeak(
      owner, [](const v8::WeakCallbackInfo<Owner>& dead) { delete dead.GetParameter(); },
      v8::WeakCallbackType::kParameter);
  info.GetReturnValue().Set(made);
}

void BareIsolate::DefineMake() {
  v8::Isolate* isolate = isolate_.get();
  const v8::Isolate::Scope scope(isolate);
  const v8::HandleScope handles(isolate);
  const v8::Local<v8::Context> context = context_.Get(isolate);
  const v8::Context::Scope context_scope(context);
  isolate->SetData(0, this);
  objects_.Reset(isolate, v8::ObjectTemplate::New(isolate));
  objects_.Get(isolate)->SetInternalFieldCount(1);
  context->Global()
      ->Set(context, v8::String::NewFromUtf8Literal(isolate, "make"),
            v8::Function::New(context, Make).ToLocalChecked())
      .Check();
}

void BareIsolate::Evaluate(std::string_view source) {
  v8::Isolate* isolate = isolate_.get();
  const v8::Isolate::Scope scope(isolate);
  const v8::HandleScope handles(isolate);
  const v8::Local<v8::Context> context = context_.Get(isolate);
  const v8::Context::Scope context_scope(context);
  const auto text = v8::String::NewFromUtf8(isolate, std::string(source).c_str()).ToLocalChecked();
  v8::Script::Compile(context, text).ToLocalChecked()->Run(context).ToLocalChecked();
}

void BareIsolate::Collect() {
  const v8::Isolate::Scope scope(isolate_.get());
  isolate_->RequestGarbageCollectionForTesting(v8::Isolate::kFullGarbageCollection);
}

}  // namespace bridgefuzz
