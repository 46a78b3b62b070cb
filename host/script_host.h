#ifndef HOST_SCRIPT_HOST_H_
#define HOST_SCRIPT_HOST_H_

#include <memory>
#include <mutex>
#include <string>

#include "runtime/include/bridge.h"

namespace bridgefuzz {

// A runtime on the main thread, whose uncaught errors are printed and kept.
class ScriptHost {
 public:
  // This V8 must support the mode.
  explicit ScriptHost(bridge::RuntimeOptions options);
  ScriptHost(const ScriptHost&) = delete;
  ScriptHost& operator=(const ScriptHost&) = delete;
  ~ScriptHost();

  bridge::Runtime& runtime() { return *runtime_; }

  // Tears the runtime down, which can run scripts. True if no script has had an uncaught error.
  [[nodiscard]] bool Finish();

  // The errors since the last call, as they were printed.
  std::string TakeErrors();

 private:
  void Report(const bridge::ScriptError& error);

  std::mutex mutex_;  // Errors come from any thread.
  std::string errors_;
  bool clean_ = true;
  std::unique_ptr<bridge::Runtime> runtime_;
};

}  // namespace bridgefuzz

#endif  // HOST_SCRIPT_HOST_H_
