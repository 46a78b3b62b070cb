// libdispatch for scripts. A queue is a host object on every platform, as only Apple's are objects.

#include <dispatch/dispatch.h>

#include "runtime/builtins/builtins.h"
#include "runtime/interop/bindings.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/memory.h"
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

// The Pointer that is its value keeps a queue alive, and gives it its identity.
void ReturnQueue(const IsolateLock& lock, const CallInfo& info, dispatch_queue_t queue,
                 Memory::Dispose dispose) {
  constexpr std::string_view kQueueOfPointer = "bridge:queue";
  v8::Local<v8::Object> pointer;
  if (!lock.Get<Memory>().PointerTo(lock, queue, dispose).ToLocal(&pointer)) return;
  if (v8::Local<v8::Object> made;
      Hidden(lock, pointer, kQueueOfPointer)->IsUndefined() &&
      lock.Get<Bindings>()
          .MakeHostObject(lock, HostObject::Kind::kQueue, queue, pointer)
          .ToLocal(&made)) {
    SetHidden(lock, pointer, kQueueOfPointer, made);
  }
  info.GetReturnValue().Set(Hidden(lock, pointer, kQueueOfPointer));
}

void DispatchAsync(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 2)) return;
  const std::optional<HostObject> queue = HostObject::From(info[0], HostObject::Kind::kQueue);
  if (!queue || !info[1]->IsFunction()) {
    ThrowTypeError(lock, "dispatch_async expects a queue and a function");
    return;
  }
  static const Signature* const signature = Signature::Of("v@?");
  const id block = BlockToNative(lock, info[1], signature, ReleasedUse::kArgument).value_or(nil);
  if (block == nil) return;
  auto* submission = new Submission{lock.realm().loop().KeepBusy(), objc::CopyBlock(block)};
  sanitizers::HandOver(submission);  // Through libdispatch.
  dispatch_async_f(static_cast<dispatch_queue_t>(queue->pointer<void>()), submission,
                   RunSubmission);
}

void GetMainQueue(const IsolateLock& lock, const CallInfo& info) {
  if (CheckArgumentCount(lock, info, 0))
    ReturnQueue(lock, info, dispatch_get_main_queue(), nullptr);
}

void GetGlobalQueue(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 2)) return;
  dispatch_queue_t queue = info[0]->IsInt32() && info[1]->IsInt32()
                               ? dispatch_get_global_queue(info[0].As<v8::Int32>()->Value(), 0)
                               : nullptr;
  if (queue == nullptr) {
    ThrowTypeError(lock, "dispatch_get_global_queue expects a qos_class_t and 0");
  } else {
    ReturnQueue(lock, info, queue, nullptr);
  }
}

void CreateQueue(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 2)) return;
  if (!(info[0]->IsString() || info[0]->IsNull()) || !info[1]->IsNullOrUndefined()) {
    ThrowTypeError(lock,
                   "dispatch_queue_create expects a label and null, and makes a serial queue");
    return;
  }
  ReturnQueue(lock, info, dispatch_queue_create(Display(lock, info[0]).c_str(), nullptr),
              [](void* queue) { dispatch_release(static_cast<dispatch_queue_t>(queue)); });
}

}  // namespace

void InstallDispatch(const IsolateLock& lock) {
  const v8::Local<v8::Object> global = lock.context()->Global();
  DefineFunction(lock, global, "dispatch_async", AsCallback<DispatchAsync>);
  DefineFunction(lock, global, "dispatch_get_main_queue", AsCallback<GetMainQueue>);
  DefineFunction(lock, global, "dispatch_get_global_queue", AsCallback<GetGlobalQueue>);
  DefineFunction(lock, global, "dispatch_queue_create", AsCallback<CreateQueue>);
}

}  // namespace bridge
