#ifndef FUZZERS_CASE_ENUM_SET_H_
#define FUZZERS_CASE_ENUM_SET_H_

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace bridgefuzz {

// A set of enumerators whose values are below 32.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) Add(member);
  }
  static constexpr EnumSet All() { return FromBits(~uint32_t{0}); }

  constexpr void Add(Enum member) { bits_ |= Bit(member); }
  constexpr void Remove(Enum member) { bits_ &= ~Bit(member); }
  constexpr bool Has(Enum member) const { return (bits_ & Bit(member)) != 0; }
  constexpr bool HasAll(EnumSet other) const { return (other - *this).empty(); }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool empty() const { return bits_ == 0; }
  // The set must not be empty.
  constexpr Enum First() const { return static_cast<Enum>(std::countr_zero(bits_)); }

  constexpr EnumSet operator&(EnumSet other) const { return FromBits(bits_ & other.bits_); }
  constexpr EnumSet operator|(EnumSet other) const { return FromBits(bits_ | other.bits_); }
  constexpr EnumSet operator-(EnumSet other) const { return FromBits(bits_ & ~other.bits_); }
  constexpr bool operator==(const EnumSet&) const = default;

 private:
  static constexpr uint32_t Bit(Enum member) {
    return uint32_t{1} << static_cast<uint32_t>(member);
  }
  static constexpr EnumSet FromBits(uint32_t bits) {
    EnumSet set;
    set.bits_ = bits;
    return set;
  }

  uint32_t bits_ = 0;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_ENUM_SET_H_
