#import <Foundation/NSObject.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "objc_layer/entry_points.h"
#include "objc_layer/reflection.h"
#include "objc_layer/side_table.h"

namespace objc_layer {
namespace {

struct Association {
  bool Owns() const { return (policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC) != 0; }
  bool IsCopy() const { return (policy & 0xffU) == OBJC_ASSOCIATION_COPY_NONATOMIC; }
  bool IsAtomic() const { return policy > 0xffU; }

  id value = nil;
  objc_AssociationPolicy policy = OBJC_ASSOCIATION_ASSIGN;
};

using Associations = std::map<const void*, Association>;
using AssociationTable = SideTable<Associations>;

// Says whether there were any. A value's -dealloc may use the table, so they go after its lock.
bool RemoveAll(id object) {
  AssociationTable& table = AssociationTable::Of(object);
  std::unique_lock lock(table.lock);
  const Associations removed = table.Take(object);
  lock.unlock();
  for (const auto& [key, association] : removed) {
    if (association.Owns()) objc_release(association.value);
  }
  return !removed.empty();
}

}  // namespace

// What a dying value attaches to its owner must not be left for the next object at that address.
void ReleaseAssociatedObjects(id object) {
  while (RemoveAll(object)) {
  }
}

}  // namespace objc_layer

// A key is often `_cmd` in a getter and `@selector(getter)` in a setter, which differ here.
void objc_setAssociatedObject(id object, const void* key, id value, objc_AssociationPolicy policy) {
  if (object == nil && value == nil) return;
  if (object == nil) {
    // Apple's runtime crashes here, as it reads the object's class.
    std::fputs("objc_setAssociatedObject: cannot associate a value with nil\n", stderr);
    std::abort();
  }
  key = objc_layer::Canonical(key);
  objc_layer::Association association = {value, policy};
  if (association.Owns()) association.value = association.IsCopy() ? [value copy] : [value retain];
  {
    auto& table = objc_layer::AssociationTable::Of(object);
    const std::lock_guard lock(table.lock);
    objc_layer::Associations& associations = table.FindOrMake(object);
    std::swap(associations[key], association);
    if (value == nil) associations.erase(key);
    if (associations.empty()) table.Take(object);
  }
  if (association.Owns()) objc_release(association.value);
}

id objc_getAssociatedObject(id object, const void* key) {
  key = objc_layer::Canonical(key);
  auto& table = objc_layer::AssociationTable::Of(object);
  std::unique_lock lock(table.lock);
  const objc_layer::Associations* associations = table.Find(object);
  if (associations == nullptr || !associations->contains(key)) return nil;
  const objc_layer::Association association = associations->at(key);
  if (!association.IsAtomic()) return association.value;
  objc_retain(association.value);
  lock.unlock();
  return objc_autorelease(association.value);
}

void objc_removeAssociatedObjects(id object) { objc_layer::RemoveAll(object); }
