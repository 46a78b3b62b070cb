#include "runtime/interop/native_call.h"

#include <algorithm>

#include "runtime/interop/memory.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/registers.h"

namespace bridge {
namespace {

bool IsObject(const Type& type) {
  return type.kind == Type::Kind::kObject || type.kind == Type::Kind::kBlock;
}

}  // namespace

NativeCall::NativeCall(const IsolateLock& lock, const Signature& signature)
    : lock_(lock), signature_(signature), in_use_(lock.Get<Lifetime>()) {
  const size_t words = signature.frame_words() + signature.parameters().size();
  if (words > inline_words_.size()) heap_words_.resize(words);
  words_ = heap_words_.empty() ? inline_words_.data() : heap_words_.data();
  std::fill_n(words_, words, 0);
}

bool NativeCall::SetArguments(const CallInfo& info, size_t first, bool ends_in_error) {
  const int expected = static_cast<int>(signature_.parameters().size() - first);
  if (ends_in_error && info.Length() == expected - 1) {
    Store(Slot(signature_.parameters().size() - 1), &error_);
  } else if (!CheckArgumentCount(lock_, info, expected)) {
    return false;
  }
  for (int i = 0; i < info.Length(); ++i) {
    if (!SetArgument(first + i, info[i])) return false;
  }
  return true;
}

bool NativeCall::SetArgument(size_t parameter, v8::Local<v8::Value> value) {
  const Type* type = &signature_.parameters()[parameter];
  void* native = Slot(parameter);
  if (type->kind == Type::Kind::kPointer && type->members.front().size > 0) {
    if (const std::optional<HostObject> reference = UnboundReference(value)) {
      type = &type->members.front();
      out_parameters_.push_back(
          {*reference, type, std::vector<uint64_t>((type->size / sizeof(uint64_t)) + 1)});
      native = out_parameters_.back().memory.data();
      Store(Slot(parameter), native);
      value = reference->value();
      if (value->IsNullOrUndefined()) return true;
    }
  }
  if (!ToNative(lock_, *type, value, native, ReleasedUse::kArgument)) return false;
  if (IsObject(*type)) Use(Load<id>(native));
  return true;
}

void NativeCall::Invoke(void* function) {
  if (signature_.passes_in_registers()) {
    Registers registers;
    for (size_t i = 0; i < signature_.parameters().size(); ++i) {
      const Type& type = signature_.parameters()[i];
      registers.Add(type, LoadInteger(type, Slot(i)));
    }
    const Type& result = signature_.result();
    words_[0] = registers.HasFloats(result) ? CallWithFloats(function, registers, result)
                                            : CallWithWords(function, registers);
    return;
  }
  auto** pointers = reinterpret_cast<void**>(words_ + signature_.frame_words());
  for (size_t i = 0; i < signature_.parameters().size(); ++i) pointers[i] = Slot(i);
  signature_.Call(function, words_, pointers);
}

// Cocoa's rule: the error means something only if the result is nil or NO.
bool NativeCall::Failed() const {
  const Type& result = signature_.result();
  const bool says_whether = result.size > 0 && result.size <= sizeof(uint64_t);
  return error_ != nil && (!says_whether || LoadInteger(result, words_) == 0);
}

v8::MaybeLocal<v8::Value> NativeCall::Finish(Primitives primitives) {
  if (Failed()) {
    ThrowNativeError(lock_, error_);
    return {};
  }
  for (const OutParameter& out : out_parameters_) {
    v8::Local<v8::Value> value;
    if (!ToScript(lock_, *out.type, out.memory.data()).ToLocal(&value)) return {};
    out.reference.set_value(value);
  }
  if (signature_.result().kind != Type::Kind::kObject) {
    return ToScript(lock_, signature_.result(), words_);
  }
  return ObjectToScript(lock_, Load<id>(words_), std::move(owned_result_), primitives);
}

void CallFunction(const IsolateLock& lock, const CallInfo& info) {
  lock.Get<Lifetime>().FlushReleases(lock);
  const auto& function = *engine::ReadExternal<const NativeFunctionRow>(info.Data());
  const Signature& signature = *function.signature;
  NativeCall call(lock, signature);
  const auto invoke = [&] {
    call.Invoke(function.address);
    if (function.result == Ownership::kRetained && IsObject(signature.result())) call.OwnResult();
  };
  if (call.SetArguments(info, 0, EndsInError(signature, /*if_unnamed=*/true)) &&
      RunNative(lock, invoke)) {
    Return(info, call.Finish());
  }
}

}  // namespace bridge
