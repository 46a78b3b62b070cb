#ifndef RUNTIME_INTEROP_SCRIPT_CALL_H_
#define RUNTIME_INTEROP_SCRIPT_CALL_H_

#include <span>

#include "runtime/interop/signature.h"
#include "runtime/threading/values.h"

namespace bridge {

// One call from native code to a script, inside a libffi closure. The result is zeroes unless Run()
// completes, which is what callers see of an exception or of a runtime that is gone.
class ScriptCall {
 public:
  ScriptCall(const Signature& signature, void* result, void** arguments);

  // The script's first argument is parameter `first`. It may leave an exception pending.
  void Run(const IsolateLock& lock, v8::Local<v8::Function> function, v8::Local<v8::Value> receiver,
           size_t first, bool returns_retained) const;

 private:
  bool SetResult(const IsolateLock& lock, v8::Local<v8::Value> value, bool retained) const;

  const Signature& signature_;
  void* result_;
  void** arguments_;
};

}  // namespace bridge

#endif  // RUNTIME_INTEROP_SCRIPT_CALL_H_
