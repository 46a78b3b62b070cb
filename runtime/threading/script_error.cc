#include "runtime/threading/script_error.h"

#include "runtime/threading/values.h"

namespace bridge {

namespace {

bool IsUserScript(const IsolateLock& lock, v8::Local<v8::Value> name) {
  return !name.IsEmpty() && name->IsString() &&
         !Display(lock, name).starts_with(kBuiltinScriptPrefix);
}

}  // namespace

v8::Local<v8::StackFrame> FirstUserFrame(const IsolateLock& lock, v8::Local<v8::StackTrace> trace) {
  for (int i = 0; !trace.IsEmpty() && i < trace->GetFrameCount(); ++i) {
    const v8::Local<v8::StackFrame> frame = trace->GetFrame(lock.isolate(), i);
    if (IsUserScript(lock, frame->GetScriptName())) return frame;
  }
  return {};
}

ScriptError DescribeError(const IsolateLock& lock, v8::Local<v8::Value> exception,
                          v8::Local<v8::Message> message) {
  const v8::TryCatch from_getters(lock.isolate());
  if (message.IsEmpty()) message = v8::Exception::CreateMessage(lock.isolate(), exception);
  ScriptError error = {.message = Display(lock, exception), .file = {}, .stack = {}};
  if (IsUserScript(lock, message->GetScriptResourceName())) {
    error.file = Display(lock, message->GetScriptResourceName());
    error.line = message->GetLineNumber(lock.context()).FromMaybe(0);
  } else if (const auto frame = FirstUserFrame(lock, message->GetStackTrace()); !frame.IsEmpty()) {
    error.file = Display(lock, frame->GetScriptName());
    error.line = frame->GetLineNumber();
  }
  v8::Local<v8::Value> stack;
  if (exception->IsObject() &&
      GetProperty(lock, exception.As<v8::Object>(), "stack").ToLocal(&stack) && stack->IsString()) {
    error.stack = Display(lock, stack);
  }
  return error;
}

}  // namespace bridge
