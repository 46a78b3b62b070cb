#ifndef RUNTIME_INTEROP_REGISTERS_H_
#define RUNTIME_INTEROP_REGISTERS_H_

// Calls without libffi. On x86-64 and arm64, integers and pointers fill one set of registers in
// order, and floating-point numbers another. A callee ignores those that it has no parameter for,
// so one C++ type serves every function whose arguments fit.

#include <array>
#include <bit>
#include <cstdint>

#include "runtime/interop/type_encoding.h"

namespace bridge {

struct Registers {
  static constexpr size_t kWords = 6;
  static constexpr size_t kFloats = 4;

  Registers() = default;
  Registers(const void* receiver, const void* selector)
      : words{reinterpret_cast<uintptr_t>(receiver), reinterpret_cast<uintptr_t>(selector)},
        word_count(2) {}

  // An integer has been extended to 64 bits. A `float` is in the lower half.
  void Add(const Type& type, uint64_t bits) {
    if (type.kind == Type::Kind::kFloat) {
      floats[float_count++] = std::bit_cast<double>(bits);
    } else {
      words[word_count++] = bits;
    }
  }

  bool HasFloats(const Type& result) const {
    return float_count > 0 || result.kind == Type::Kind::kFloat;
  }

  std::array<uint64_t, kWords> words = {};
  std::array<double, kFloats> floats = {};
  size_t word_count = 0;
  size_t float_count = 0;
};

// These two give the bits of the result. UBSan would compare the C++ type of the callee.
[[clang::no_sanitize("function")]] inline uint64_t CallWithWords(void* function,
                                                                 const Registers& registers) {
  using Word = uint64_t;
  const auto& [w0, w1, w2, w3, w4, w5] = registers.words;
  using Function = Word (*)(Word, Word, Word, Word, Word, Word);
  return reinterpret_cast<Function>(function)(w0, w1, w2, w3, w4, w5);
}

// The ellipsis makes x86-64 count the floating-point registers, as a variadic callee needs.
[[clang::no_sanitize("function")]] inline uint64_t CallWithFloats(void* function,
                                                                  const Registers& registers,
                                                                  const Type& result) {
  using Word = uint64_t;
  const auto& [w0, w1, w2, w3, w4, w5] = registers.words;
  const auto& [f0, f1, f2, f3] = registers.floats;
  if (result.kind == Type::Kind::kFloat) {
    using Function =
        double (*)(Word, Word, Word, Word, Word, Word, double, double, double, double, ...);
    return std::bit_cast<Word>(
        reinterpret_cast<Function>(function)(w0, w1, w2, w3, w4, w5, f0, f1, f2, f3));
  }
  using Function =
      Word (*)(Word, Word, Word, Word, Word, Word, double, double, double, double, ...);
  return reinterpret_cast<Function>(function)(w0, w1, w2, w3, w4, w5, f0, f1, f2, f3);
}

}  // namespace bridge

#endif  // RUNTIME_INTEROP_REGISTERS_H_
