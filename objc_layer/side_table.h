#ifndef OBJC_LAYER_SIDE_TABLE_H_
#define OBJC_LAYER_SIDE_TABLE_H_

#include <objc/runtime.h>

#include <array>
#include <unordered_map>

#include "objc_layer/object_header.h"
#include "objc_layer/spin_lock.h"

namespace objc_layer {

// One stripe of a process-wide table from objects to what is attached to them.
template <typename Entry>
struct SideTable {
  // They are never destroyed, as other threads may release objects while the process exits.
  static SideTable& Of(OBJC_UNRETAINED id object) {
    static auto* const stripes = new std::array<SideTable, 61>();
    return (*stripes)[reinterpret_cast<uintptr_t>(object) % stripes->size()];
  }

  Entry* Find(OBJC_UNRETAINED id object) {
    const auto found = entries.find(KeyOf(object));
    return found == entries.end() ? nullptr : &found->second;
  }

  Entry& FindOrMake(OBJC_UNRETAINED id object) {
    if (ObjectHeader* header = ObjectHeader::Of(object)) header->has_had_side_entry = true;
    return entries[KeyOf(object)];
  }

  Entry Take(OBJC_UNRETAINED id object) {
    auto node = entries.extract(KeyOf(object));
    return node ? std::move(node.mapped()) : Entry();
  }

  // Not the address itself, which would keep LSan from reporting the object as a leak.
  static uintptr_t KeyOf(OBJC_UNRETAINED id object) { return -reinterpret_cast<uintptr_t>(object); }

  SpinLock lock;
  std::unordered_map<uintptr_t, Entry> entries;
};

// The last steps of a deallocation, in their order.
void ReleaseAssociatedObjects(id object);
void EndObservations(id object);
void ClearWeakReferences(id object);

bool HasWeakReferences(id object);

}  // namespace objc_layer

#endif  // OBJC_LAYER_SIDE_TABLE_H_
