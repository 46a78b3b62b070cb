#ifndef RUNTIME_INTEROP_NATIVE_ERRORS_H_
#define RUNTIME_INTEROP_NATIVE_ERRORS_H_

#include "runtime/objc/exception.h"
#include "runtime/threading/values.h"

namespace bridge {

// Each throws an Error that has the native object as its `nativeException`.
void ThrowNativeException(const IsolateLock& lock, id exception);
void ThrowNativeError(const IsolateLock& lock, id error);

// Runs native code for a script. Returns false, having thrown, if the code raised an exception or
// called back into JavaScript that threw one.
template <typename Body>
[[nodiscard, gnu::always_inline]] inline bool RunNative(const IsolateLock& lock, const Body& body) {
  id raised = nil;
  {
    const IsolateLock::CallbackException from_callback(lock);
    raised = objc::Catch(body);
    if (from_callback.Rethrow()) return false;
  }
  if (raised != nil) ThrowNativeException(lock, raised);
  return raised == nil;
}

}  // namespace bridge

#endif  // RUNTIME_INTEROP_NATIVE_ERRORS_H_
