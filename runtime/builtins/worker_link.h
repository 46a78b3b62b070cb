#ifndef RUNTIME_BUILTINS_WORKER_LINK_H_
#define RUNTIME_BUILTINS_WORKER_LINK_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/threading/realm.h"

namespace bridge {

// What a worker's thread and its parent share. Any thread may use it; its lock is never held while
// a script runs.
//
// The parent's loop is kept busy while the worker has something to do, but not while it only waits
// for a message. So a script is done once it and its workers have all gone quiet.
class WorkerLink : public std::enable_shared_from_this<WorkerLink> {
 public:
  WorkerLink(Realm& parent, uint32_t number);

  // The body of the worker's thread. It returns once the worker's runtime is gone.
  void Run(const std::string& script);

  void PostToWorker(Realm::Body body);
  void PostToParent(Realm::Body body) const;

  // The worker ends after its current task.
  void Close();

  // The worker ends now, even in the middle of a script.
  void Terminate();

  uint32_t number() const { return number_; }
  EventLoop& parent_loop() const { return *parent_loop_; }

 private:
  void Attach(const std::shared_ptr<Realm>& worker);
  bool IsEnding();

  const std::weak_ptr<Realm> parent_;
  const std::shared_ptr<EventLoop> parent_loop_;
  const uint32_t number_;
  RuntimeOptions options_;

  std::mutex mutex_;
  std::shared_ptr<Realm> worker_;         // From the end of its start-up to that of its teardown.
  std::vector<Realm::Body> undelivered_;  // Until then.
  EventLoop::Hold busy_;
  bool ending_ = false;
};

}  // namespace bridge

#endif  // RUNTIME_BUILTINS_WORKER_LINK_H_
