#ifndef RUNTIME_THREADING_SCRIPT_ERROR_H_
#define RUNTIME_THREADING_SCRIPT_ERROR_H_

#include "runtime/threading/realm.h"

namespace bridge {

// How the names of the runtime's own scripts start.
inline constexpr std::string_view kBuiltinScriptPrefix = "bridge:";
inline constexpr int kStackTraceDepth = 10;

// The innermost frame of a script that is not one of those. Empty if there is none.
v8::Local<v8::StackFrame> FirstUserFrame(const IsolateLock& lock, v8::Local<v8::StackTrace> trace);

// `message` may be empty. Never throws.
ScriptError DescribeError(const IsolateLock& lock, v8::Local<v8::Value> exception,
                          v8::Local<v8::Message> message);

}  // namespace bridge

#endif  // RUNTIME_THREADING_SCRIPT_ERROR_H_
