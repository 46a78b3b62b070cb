#ifndef RUNTIME_INTEROP_SIGNATURE_H_
#define RUNTIME_INTEROP_SIGNATURE_H_

#include <ffi.h>

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/interop/type_encoding.h"

namespace bridge {

// How to call, or be called as, functions of one type. Each is made once, never changes, and lasts
// as long as the process, so any thread may use it and the types in it.
class Signature {
 public:
  // Null if the encoding is malformed or has a type that cannot be passed.
  static const Signature* Of(std::string_view encoding);

  // Null if `block` does not say what it takes.
  static const Signature* OfBlock(const Type& block);

  // The type that `encoding` stands for, if it is just one that can be passed. Else null.
  static const Type* TypeOf(std::string_view encoding);

  Signature(const Signature&) = delete;
  Signature& operator=(const Signature&) = delete;
  ~Signature() = default;

  const Type& result() const { return types_.front(); }
  std::span<const Type> parameters() const { return std::span(types_).subspan(1); }
  const std::string& encoding() const { return encoding_; }

  // The words that one call needs for its result and arguments, and where each argument starts.
  size_t frame_words() const { return offsets_.back(); }
  size_t word_of(size_t parameter) const { return offsets_[parameter]; }

  void Call(void* function, void* result, void** arguments) const;

  // Whether the result and each argument is a scalar in a register of its own. Such a function
  // needs no libffi: see Registers.
  bool passes_in_registers() const { return passes_in_registers_; }

  // A function of this type that calls `handler`. It is never freed: classes and blocks keep it.
  using Handler = void (*)(ffi_cif*, void* result, void** arguments, void* context);
  void* MakeClosure(Handler handler, void* context) const;

 private:
  explicit Signature(std::vector<Type> types);

  ffi_type* Describe(const Type& type);
  void AddElements(const Type& type, std::vector<ffi_type*>& elements);

  std::vector<Type> types_;
  std::string encoding_;
  bool passes_in_registers_;
  std::vector<size_t> offsets_;
  std::vector<ffi_type*> described_parameters_;
  std::deque<std::vector<ffi_type*>> struct_elements_;
  std::deque<ffi_type> structs_;
  mutable ffi_cif interface_;  // libffi never writes it once prepared.
};

}  // namespace bridge

#endif  // RUNTIME_INTEROP_SIGNATURE_H_
