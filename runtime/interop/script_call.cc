#include "runtime/interop/script_call.h"

#include "runtime/interop/blocks.h"
#include "runtime/interop/conversion.h"

namespace bridge {
namespace {

using Kind = Type::Kind;

// libffi reads a whole word for a narrower integer.
bool IsWidened(const Type& type) {
  return type.kind == Kind::kBool || type.kind == Kind::kSigned || type.kind == Kind::kUnsigned;
}

void Clear(const Type& type, void* result) {
  if (type.size > 0) std::memset(result, 0, IsWidened(type) ? sizeof(ffi_arg) : type.size);
}

}  // namespace

ScriptCall::ScriptCall(const Signature& signature, void* result, void** arguments)
    : signature_(signature), result_(result), arguments_(arguments) {
  Clear(signature_.result(), result_);
}

void ScriptCall::Run(const IsolateLock& lock, v8::Local<v8::Function> function,
                     v8::Local<v8::Value> receiver, size_t first, bool returns_retained) const {
  const std::span<const Type> parameters = signature_.parameters();
  std::vector<v8::Local<v8::Value>> values(parameters.size() - first);
  for (size_t i = first; i < parameters.size(); ++i) {
    if (!ToScript(lock, parameters[i], arguments_[i]).ToLocal(&values[i - first])) return;
  }
  v8::Local<v8::Value> value;
  if (function->Call(lock.context(), receiver, static_cast<int>(values.size()), values.data())
          .ToLocal(&value) &&
      !value->IsUndefined() && !SetResult(lock, value, returns_retained)) {
    Clear(signature_.result(), result_);
  }
}

bool ScriptCall::SetResult(const IsolateLock& lock, v8::Local<v8::Value> value,
                           bool retained) const {
  constexpr ReleasedUse kUse = ReleasedUse::kReturnValue;
  const Type& type = signature_.result();
  if (retained) {
    const std::optional<id> object =
        type.kind == Kind::kBlock ? BlockToNative(lock, value, Signature::OfBlock(type), kUse)
                                  : ObjectToNative(lock, value, kUse);
    if (object) Store(result_, objc::Retained::Retain(*object).Leak());
    return object.has_value();
  }
  if (!ToNative(lock, type, value, result_, kUse)) return false;
  if (IsWidened(type)) Store(result_, LoadInteger(type, result_));
  return true;
}

}  // namespace bridge
