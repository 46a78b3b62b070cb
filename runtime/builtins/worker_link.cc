#include "runtime/builtins/worker_link.h"

#include "runtime/builtins/builtins.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridge {

WorkerLink::WorkerLink(Realm& parent, uint32_t number)
    : parent_(parent.weak_from_this()),
      parent_loop_(parent.loop().shared_from_this()),
      number_(number),
      options_(parent.options()),
      busy_(parent_loop_->KeepBusy()) {
  options_.on_collection = nullptr;
}

void WorkerLink::Run(const std::string& script) {
  const objc::AutoreleasePool pool;
  const std::shared_ptr<Realm> worker = MakeRuntime(std::move(options_), shared_from_this());
  Attach(worker);
  if (!IsEnding()) {
    worker->Enter(
        [&](const IsolateLock& lock) { CallHook(lock, "runMain", {Text(lock, script)}); });
  }
  while (true) {
    worker->loop().RunUntilIdle([this] { return IsEnding(); });
    std::unique_lock lock(mutex_);
    if (ending_) break;
    busy_ = nullptr;
    lock.unlock();
    worker->loop().WaitForTask();
  }
  ThreadCleanup::Drain();
  // This waits for a script on another thread, which Terminate() must still be able to end.
  worker->Close();
  const std::lock_guard lock(mutex_);
  worker_ = nullptr;
}

void WorkerLink::Attach(const std::shared_ptr<Realm>& worker) {
  const std::lock_guard lock(mutex_);
  worker_ = worker;
  for (Realm::Body& body : std::exchange(undelivered_, {})) worker->Post(std::move(body));
}

bool WorkerLink::IsEnding() {
  const std::lock_guard lock(mutex_);
  return ending_;
}

void WorkerLink::PostToWorker(Realm::Body body) {
  Realm::Body delivery = [this, body = std::move(body),
                          hold = parent_loop_->KeepBusy()](const IsolateLock& in_worker) {
    {
      const std::lock_guard lock(mutex_);
      busy_ = hold;
    }
    body(in_worker);
  };
  const std::lock_guard lock(mutex_);
  if (ending_) return;
  if (worker_ == nullptr) {
    undelivered_.push_back(std::move(delivery));
  } else {
    worker_->Post(std::move(delivery));
  }
}

void WorkerLink::PostToParent(Realm::Body body) const {
  parent_loop_->Post([parent = parent_, body = std::move(body)] { Realm::Enter(parent, body); });
}

void WorkerLink::Close() {
  const std::lock_guard lock(mutex_);
  ending_ = true;
  busy_ = parent_loop_->KeepBusy();  // Until the parent has joined the thread and dropped this.
  if (worker_ != nullptr) worker_->loop().Post([] {});
}

void WorkerLink::Terminate() {
  Close();
  const std::lock_guard lock(mutex_);
  if (worker_ != nullptr) worker_->Interrupt();
}

}  // namespace bridge
