#ifndef RUNTIME_INTEROP_MEMORY_H_
#define RUNTIME_INTEROP_MEMORY_H_

#include <map>
#include <optional>
#include <unordered_map>

#include "runtime/interop/type_encoding.h"
#include "runtime/lifetime/host_object.h"
#include "runtime/threading/values.h"

namespace bridge {

// One runtime's Pointers, and the native memory that its scripts own. Guarded by the Locker.
//
// A Pointer's value is an External. An address has at most one Pointer, which may own what is there
// and then disposes of it when it is collected, or at teardown.
//
// A Reference is bound or unbound. A bound one has a Type, and its value is the Pointer to read and
// write at. An unbound one has no Type and holds a script's value itself; a native call copies that
// in and out, so an object that comes out is never left dangling.
class Memory final : public Realm::Part {
 public:
  static constexpr PartSlot kSlot = PartSlot::kMemory;
  using Dispose = void (*)(void* address);

  explicit Memory(const IsolateLock& lock);

  // With a `dispose`, the Pointer becomes the owner.
  v8::MaybeLocal<v8::Object> PointerTo(const IsolateLock& lock, void* address,
                                       Dispose dispose = nullptr);

  // A Pointer that owns so many zeroed bytes.
  v8::MaybeLocal<v8::Object> Allocate(const IsolateLock& lock, size_t size);
  std::optional<size_t> AllocatedSizeAt(void* address) const;

  // Frees the memory now, and makes the Pointer null.
  void Free(const IsolateLock& lock, HostObject pointer);

  v8::MaybeLocal<v8::Object> MakeReference(const IsolateLock& lock, const Type* type,
                                           v8::Local<v8::Value> value) const;

  // An ArrayBuffer on the bytes of an NSData, which is retained until the buffer or the runtime is
  // gone. So whatever may outlive the runtime with those bytes must retain their OwnerOf().
  v8::MaybeLocal<v8::Value> ShareBytes(const IsolateLock& lock, id data);
  id OwnerOf(const v8::BackingStore& memory) const;  // Or nil.

  void SetPrototypes(const IsolateLock& lock, v8::Local<v8::Object> pointers,
                     v8::Local<v8::Object> references);

  void TearDown(const IsolateLock& /*lock*/) override { shared_data_.clear(); }

 private:
  struct Entry {
    Entry() = default;
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      if (dispose != nullptr) dispose(address);
    }

    void* address = nullptr;
    Dispose dispose = nullptr;
    std::optional<size_t> size;  // If Allocate() made it.
    v8::Global<v8::Object> pointer;
  };

  v8::MaybeLocal<v8::Object> Make(const IsolateLock& lock, HostObject::Kind kind, const Type* type,
                                  v8::Local<v8::Value> value) const;

  std::unordered_map<void*, Entry> pointers_;
  v8::Global<v8::ObjectTemplate> indexed_;  // For Pointers and References.
  v8::Global<v8::Object> pointer_prototype_;
  v8::Global<v8::Object> reference_prototype_;
  // By the address of the bytes, and then by the number of the buffer.
  std::map<std::pair<void*, uint64_t>, objc::Retained> shared_data_;
  uint64_t buffers_made_ = 0;
};

inline void* AddressOfPointer(HostObject pointer) {
  return engine::ReadExternal<void>(pointer.value());
}

std::optional<HostObject> UnboundReference(v8::Local<v8::Value> value);

// The memory that `value` stands for as a pointer argument. Nothing if it throws.
std::optional<void*> AddressOf(const IsolateLock& lock, v8::Local<v8::Value> value);

// A Reference if what it points to can be read, and else a Pointer.
v8::MaybeLocal<v8::Value> PointerToScript(const IsolateLock& lock, const Type& target,
                                          void* address);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_MEMORY_H_
