#include <map>
#include <thread>

#include "runtime/builtins/builtins.h"
#include "runtime/builtins/worker_link.h"
#include "runtime/objc/classes.h"
#include "runtime/threading/script_error.h"

namespace bridge {
namespace {

using Message = std::vector<uint8_t>;

std::optional<Message> Serialize(const IsolateLock& lock, v8::Local<v8::Value> value) {
  v8::ValueSerializer serializer(lock.isolate());
  serializer.WriteHeader();
  if (serializer.WriteValue(lock.context(), value).IsNothing()) return std::nullopt;
  const auto [bytes, size] = serializer.Release();
  const objc::MallocPointer<uint8_t> owned(bytes);
  return Message(bytes, bytes + size);
}

// `sender` is the worker's number, or 0 for the parent.
Realm::Body Delivery(uint32_t sender, Message message) {
  return [sender, message = std::move(message)](const IsolateLock& lock) {
    v8::ValueDeserializer deserializer(lock.isolate(), message.data(), message.size());
    v8::Local<v8::Value> data;
    if (deserializer.ReadHeader(lock.context()).IsJust() &&
        deserializer.ReadValue(lock.context()).ToLocal(&data)) {
      CallHook(lock, "receiveMessage",
               {v8::Integer::NewFromUnsigned(lock.isolate(), sender), data});
    }
  };
}

// Offers an error to the `onerror` of a worker, or of this global if `sender` is 0.
bool IsHandled(const IsolateLock& lock, uint32_t sender, v8::Local<v8::Value> offered) {
  v8::Local<v8::Value> handled;
  return CallHook(lock, "receiveError",
                  {v8::Integer::NewFromUnsigned(lock.isolate(), sender), offered})
             .ToLocal(&handled) &&
         handled->IsTrue();
}

void ForwardError(const WorkerLink& link, const ScriptError& error) {
  link.PostToParent([sender = link.number(), error](const IsolateLock& lock) {
    const v8::Local<v8::Object> event = v8::Object::New(lock.isolate());
    Define(lock, event, "message", Text(lock, error.message));
    Define(lock, event, "filename", Text(lock, error.file));
    Define(lock, event, "lineno", v8::Integer::New(lock.isolate(), error.line));
    Define(lock, event, "stackTrace", Text(lock, error.stack));
    if (!IsHandled(lock, sender, event)) lock.realm().options().on_error(error);
  });
}

// A runtime's workers, and its parent if it is one itself. Guarded by the Locker. Threads are
// joined without it, as a worker's last releases may call into its parent.
class Workers final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kWorkers;

  explicit Workers(std::shared_ptr<WorkerLink> parent) : parent_(std::move(parent)) {}

  // (path) gives the worker's number.
  static void Start(const IsolateLock& lock, const CallInfo& info) {
    Workers& self = lock.Get<Workers>();
    const auto link = std::make_shared<WorkerLink>(lock.realm(), ++self.started_);
    std::thread thread(
        [link, script = Display(lock, info[0]), parent = lock.realm().weak_from_this()] {
          link->Run(script);
          link->parent_loop().Post([parent, number = link->number()] { Reap(parent, number); });
        });
    self.running_.emplace(link->number(), Worker{link, std::move(thread)});
    info.GetReturnValue().Set(link->number());
  }

  // (number, data), where 0 is the parent.
  static void Post(const IsolateLock& lock, const CallInfo& info) {
    std::optional<Message> message = Serialize(lock, info[1]);
    if (!message) return;
    const Workers& self = lock.Get<Workers>();
    if (info[0].As<v8::Uint32>()->Value() == 0) {
      self.parent_->PostToParent(Delivery(self.parent_->number(), std::move(*message)));
    } else if (WorkerLink* worker = self.Find(info[0])) {
      worker->PostToWorker(Delivery(0, std::move(*message)));
    }
  }

  static void Terminate(const IsolateLock& lock, const CallInfo& info) {
    if (WorkerLink* worker = lock.Get<Workers>().Find(info[0])) worker->Terminate();
  }

  static void CloseSelf(const IsolateLock& lock, const CallInfo& /*info*/) {
    lock.Get<Workers>().parent_->Close();
  }

  static void HandleError(const IsolateLock& lock, v8::Local<v8::Value> exception,
                          const ScriptError& error) {
    const WorkerLink& parent = *lock.Get<Workers>().parent_;
    const v8::TryCatch from_handler(lock.isolate());
    if (IsHandled(lock, 0, exception)) return;
    ForwardError(parent, error);
    if (from_handler.HasCaught() && from_handler.CanContinue()) {
      ForwardError(parent, DescribeError(lock, from_handler.Exception(), from_handler.Message()));
    }
  }

  void Stop() override {
    for (auto& [number, worker] : running_) worker.link->Terminate();
    for (auto& [number, worker] : running_) worker.thread.join();
    running_.clear();
  }

 private:
  struct Worker {
    std::shared_ptr<WorkerLink> link;
    std::thread thread;
  };

  static void Reap(const std::weak_ptr<Realm>& parent, uint32_t number) {
    decltype(running_)::node_type ended;
    Realm::Enter(parent, [&](const IsolateLock& lock) {
      ended = lock.Get<Workers>().running_.extract(number);
      CallHook(lock, "forgetWorker", {v8::Integer::NewFromUnsigned(lock.isolate(), number)});
    });
    if (ended) ended.mapped().thread.join();
  }

  WorkerLink* Find(v8::Local<v8::Value> number) const {
    const auto found = running_.find(number.As<v8::Uint32>()->Value());
    return found == running_.end() ? nullptr : found->second.link.get();
  }

  const std::shared_ptr<WorkerLink> parent_;
  std::map<uint32_t, Worker> running_;
  uint32_t started_ = 0;
};

}  // namespace

void InstallWorkers(const IsolateLock& lock, v8::Local<v8::Object> binding,
                    std::shared_ptr<WorkerLink> parent) {
  Define(lock, binding, "isWorker", v8::Boolean::New(lock.isolate(), parent != nullptr));
  if (parent != nullptr) lock.realm().SetErrorHandler(Workers::HandleError);
  lock.realm().Install(lock, std::make_unique<Workers>(std::move(parent)));
  DefineFunction(lock, binding, "startWorker", AsCallback<Workers::Start>);
  DefineFunction(lock, binding, "postMessage", AsCallback<Workers::Post>);
  DefineFunction(lock, binding, "terminateWorker", AsCallback<Workers::Terminate>);
  DefineFunction(lock, binding, "closeSelf", AsCallback<Workers::CloseSelf>);
}

}  // namespace bridge
