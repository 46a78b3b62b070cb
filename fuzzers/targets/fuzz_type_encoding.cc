// Any bytes are refused, or give types that are safe to lay out in memory and that parse back from
// their own encodings.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fuzzers/targets/require.h"
#include "runtime/interop/type_encoding.h"

namespace bridgefuzz {
namespace {

using bridge::Type;

// An encoding leaves out the class of an object.
bool Same(const Type& left, const Type& right) {
  return left.kind == right.kind && left.size == right.size && left.alignment == right.alignment &&
         (left.kind == Type::Kind::kObject || left.tag == right.tag) &&
         std::ranges::equal(left.members, right.members, Same);
}

void CheckLayout(const Type& type) {
  if (type.kind == Type::Kind::kUnsupported) return;
  Require(type.size <= bridge::kMaxTypeSize, "a size is within the limit");
  Require(std::has_single_bit(type.alignment), "an alignment is a power of two");
  Require(type.size % type.alignment == 0, "a size is a multiple of the alignment");
  size_t end = 0;
  for (const Type& member : type.members) {
    CheckLayout(member);
    if (type.kind != Type::Kind::kStruct) continue;
    Require(member.offset >= end && member.offset % member.alignment == 0,
            "fields are aligned and do not overlap");
    end = member.offset + member.size;
  }
  Require(end <= type.size, "fields are inside their struct");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto types = bridge::ParseTypes({reinterpret_cast<const char*>(data), size});
  if (!types) return 0;
  for (const Type& type : *types) {
    CheckLayout(type);
    const auto again = bridge::ParseTypes(type.encoding);
    Require(again && again->size() == 1 && Same(again->front(), type),
            "a type parses back from its encoding");
    const auto full = bridge::ParseTypes(type.FullEncoding());
    Require(full && full->size() == 1 && Same(full->front(), type) &&
                full->front().tag == type.tag &&
                full->front().FullEncoding() == type.FullEncoding(),
            "a type parses back from its full encoding, with the names of classes");
  }
  return 0;
}

}  // namespace bridgefuzz
