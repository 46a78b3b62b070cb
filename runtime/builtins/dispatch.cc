// What dispatch.js needs of libdispatch. A queue is a host object on every platform, as only
// Apple's are objects.

#include <dispatch/dispatch.h>

#include "runtime/builtins/builtins.h"
#include "runtime/interop/bindings.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/native_errors.h"
#include "runtime/objc/block.h"

namespace bridge {
namespace {

struct Submission {
  EventLoop::Hold hold;  // The block may yet post to the loop.
  objc::Retained block;
};

void RunSubmission(void* context) {
  sanitizers::HandedOver(context);
  const objc::AutoreleasePool pool;
  const std::unique_ptr<Submission> submission(static_cast<Submission*>(context));
  objc::CallBlock(submission->block.get());
}

// The Pointer that is its value retains a queue, and gives it its identity.
void ReturnQueue(const IsolateLock& lock, const CallInfo& info, dispatch_queue_t queue) {
  constexpr std::string_view kQueueOfPointer = "bridge:queue";
  Memory& memory = lock.Get<Memory>();
  v8::Local<v8::Object> pointer;
  if (!memory.PointerTo(lock, queue).ToLocal(&pointer)) return;
  if (v8::Local<v8::Object> made;
      Hidden(lock, pointer, kQueueOfPointer)->IsUndefined() &&
      lock.Get<Bindings>()
          .MakeHostObject(lock, HostObject::Kind::kQueue, queue, pointer)
          .ToLocal(&made)) {
    SetHidden(lock, pointer, kQueueOfPointer, made);
    dispatch_retain(queue);
    std::ignore = memory.PointerTo(
        lock, queue, [](void* owned) { dispatch_release(static_cast<dispatch_queue_t>(owned)); });
  }
  info.GetReturnValue().Set(Hidden(lock, pointer, kQueueOfPointer));
}

void IsQueue(const IsolateLock& /*lock*/, const CallInfo& info) {
  info.GetReturnValue().Set(HostObject::From(info[0], HostObject::Kind::kQueue).has_value());
}

// dispatch.js has checked that it is one.
dispatch_queue_t QueueOf(v8::Local<v8::Value> value) {
  const std::optional<HostObject> queue = HostObject::From(value);
  return queue ? static_cast<dispatch_queue_t>(queue->pointer<void>()) : nullptr;
}

// Nil if it throws.
id BlockOf(const IsolateLock& lock, v8::Local<v8::Value> function) {
  static const Signature* const signature = Signature::Of("v@?");
  return BlockToNative(lock, function, signature, ReleasedUse::kArgument).value_or(nil);
}

void DispatchAsync(const IsolateLock& lock, const CallInfo& info) {
  const id block = BlockOf(lock, info[1]);
  if (block == nil) return;
  auto* submission = new Submission{lock.realm().loop().KeepBusy(), objc::CopyBlock(block)};
  sanitizers::HandOver(submission);  // Through libdispatch.
  dispatch_async_f(QueueOf(info[0]), submission, RunSubmission);
}

void DispatchSync(const IsolateLock& lock, const CallInfo& info) {
  const id block = BlockOf(lock, info[1]);
  const auto call = [](void* called) { objc::CallBlock(static_cast<id>(called)); };
  if (block != nil)
    std::ignore = RunNative(lock, [&] { dispatch_sync_f(QueueOf(info[0]), block, call); });
}

void GetLabel(const IsolateLock& lock, const CallInfo& info) {
  info.GetReturnValue().Set(Text(lock, dispatch_queue_get_label(QueueOf(info[0]))));
}

void GetCurrentQueue(const IsolateLock& lock, const CallInfo& info) {
  // Apple deprecates it, and has nothing in its place.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  if (CheckArgumentCount(lock, info, 0)) ReturnQueue(lock, info, dispatch_get_current_queue());
#pragma clang diagnostic pop
}

// (nanoseconds) gives the dispatch_time_t that is so long from now.
void GetTime(const IsolateLock& /*lock*/, const CallInfo& info) {
  const auto nanoseconds = static_cast<int64_t>(info[0].As<v8::Number>()->Value());
  info.GetReturnValue().Set(static_cast<double>(dispatch_time(DISPATCH_TIME_NOW, nanoseconds)));
}

void GetMainQueue(const IsolateLock& lock, const CallInfo& info) {
  if (CheckArgumentCount(lock, info, 0)) ReturnQueue(lock, info, dispatch_get_main_queue());
}

void GetGlobalQueue(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 2)) return;
  dispatch_queue_t queue = info[0]->IsInt32() && info[1]->IsInt32()
                               ? dispatch_get_global_queue(info[0].As<v8::Int32>()->Value(), 0)
                               : nullptr;
  if (queue == nullptr) {
    ThrowTypeError(lock, "dispatch_get_global_queue expects a qos_class_t and 0");
  } else {
    ReturnQueue(lock, info, queue);
  }
}

void CreateQueue(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 2)) return;
  if (!(info[0]->IsString() || info[0]->IsNull()) || !info[1]->IsNullOrUndefined()) {
    ThrowTypeError(lock,
                   "dispatch_queue_create expects a label and null, and makes a serial queue");
    return;
  }
  dispatch_queue_t queue = dispatch_queue_create(Display(lock, info[0]).c_str(), nullptr);
  ReturnQueue(lock, info, queue);
  dispatch_release(queue);
}

}  // namespace

void InstallDispatch(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  const v8::Local<v8::Object> global = lock.context()->Global();
  DefineFunction(lock, global, "dispatch_get_current_queue", AsCallback<GetCurrentQueue>);
  DefineFunction(lock, global, "dispatch_get_main_queue", AsCallback<GetMainQueue>);
  DefineFunction(lock, global, "dispatch_get_global_queue", AsCallback<GetGlobalQueue>);
  DefineFunction(lock, global, "dispatch_queue_create", AsCallback<CreateQueue>);
  DefineFunction(lock, binding, "isQueue", AsCallback<IsQueue>);
  DefineFunction(lock, binding, "queueLabel", AsCallback<GetLabel>);
  DefineFunction(lock, binding, "dispatchAsync", AsCallback<DispatchAsync>);
  DefineFunction(lock, binding, "dispatchSync", AsCallback<DispatchSync>);
  DefineFunction(lock, binding, "dispatchTime", AsCallback<GetTime>);
}

}  // namespace bridge
