#ifndef BRIDGES_BUILTIN_DRIVER_H_
#define BRIDGES_BUILTIN_DRIVER_H_

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>

#include "bridges/driver/scripts.h"
#include "fuzzers/case/case.h"
#include "fuzzers/fixtures/link/wire.h"
#include "fuzzers/fixtures/worker_thread.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

// A runtime in which driver.js has been loaded, and the block through which it is called. It owns
// a runtime of the main thread; a worker's belongs to the script that started it.
class Driver {
 public:
  using Block = void (^)(int code, int, int, int, int, int, int, int);

  // `start` has a script make the Worker.
  static std::unique_ptr<Driver> StartWorker(RuntimeId id, const std::function<void()>& start);
  static std::unique_ptr<Driver> Start(RuntimeId id, Mode mode, bool is_nativescript = false);
  ~Driver();

  // The one whose script is loading, and one that takes part in the current case.
  static Driver& Starting();
  static Driver& Of(RuntimeId id);
  static int BlocksHeld();
  // Where the scripts are as files. The first call writes them.
  static const std::filesystem::path& Folder();

  // Only a driver that takes part in the case reports collections and errors.
  void Join();
  void Leave();

  RuntimeId id() const { return id_; }
  int collections() const { return collections_; }
  void Connect(Block block);

  // Each is one JavaScript job on the calling thread.
  void Call(const Action& action);
  void Call(Command command, int first = 0, int second = 0);

  // Of a runtime of the main thread.
  bridge::Runtime& runtime() { return *runtime_; }
  void ShutDown() { runtime_->Shutdown(); }

  // Of a worker.
  WorkerThread& thread() { return thread_; }

  bool is_worker() const { return runtime_ == nullptr; }

 private:
  explicit Driver(RuntimeId id) : id_(id) {}

  const RuntimeId id_;
  std::unique_ptr<bridge::Runtime> runtime_;
  Block block_ = nullptr;
  std::atomic<bool> joined_ = false;
  std::atomic<int> collections_ = 0;
  WorkerThread thread_;
};

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_DRIVER_H_
