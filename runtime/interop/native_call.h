#ifndef RUNTIME_INTEROP_NATIVE_CALL_H_
#define RUNTIME_INTEROP_NATIVE_CALL_H_

#include <array>
#include <vector>

#include "runtime/interop/conversion.h"
#include "runtime/interop/native_errors.h"
#include "runtime/interop/signature.h"
#include "runtime/lifetime/lifetime.h"

namespace bridge {

// One call from a script to a method, a block or a C function: its arguments, its result, and the
// objects that must outlive it. Whatever returns nothing or false has thrown.
class NativeCall {
 public:
  NativeCall(const IsolateLock& lock, const Signature& signature);
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall() { lock_.Get<Lifetime>().ReleaseSoon(std::move(owned_result_)); }

  // Before the script's arguments are converted, which may run its getters.
  void Use(id object) { in_use_.Add(object); }

  // The parameters that the script does not supply: a receiver and selector, or the block.
  void SetLeading(size_t parameter, const void* value) { Store(Slot(parameter), value); }

  // Converts the script's arguments, the first of which is for parameter `first`.
  [[nodiscard]] bool SetArguments(const CallInfo& info, size_t first, bool ends_in_error);

  void* Slot(size_t parameter) const { return words_ + signature_.word_of(parameter); }

  // Inside RunNative().
  void Invoke(void* function);

  // Takes the result over, if it is +1, so that it is let go whatever happens next.
  void OwnResult() { owned_result_ = objc::Retained::Adopt(Load<id>(words_)); }
  void DiscardResult() { Store<id>(words_, nil); }

  v8::MaybeLocal<v8::Value> Finish(Primitives primitives = Primitives::kConvert);

 private:
  // A Reference without memory of its own, which is lent some for the call.
  struct OutParameter {
    HostObject reference;
    const Type* type;
    std::vector<uint64_t> memory;
  };

  bool SetArgument(size_t parameter, v8::Local<v8::Value> value);
  bool Failed() const;

  const IsolateLock& lock_;
  const Signature& signature_;
  Lifetime::InUse in_use_;
  std::array<uint64_t, 24> inline_words_;
  std::vector<uint64_t> heap_words_;
  uint64_t* words_;  // The result, the arguments, then a pointer to each argument.
  std::vector<OutParameter> out_parameters_;
  id error_ = nil;
  objc::Retained owned_result_;
};

// A C function of the metadata table. Its data is the NativeFunctionRow.
void CallFunction(const IsolateLock& lock, const CallInfo& info);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_NATIVE_CALL_H_
