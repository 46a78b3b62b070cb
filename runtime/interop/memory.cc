#include "runtime/interop/memory.h"

#include "runtime/interop/native_errors.h"
#include "runtime/interop/reference_access.h"
#include "runtime/interop/structs.h"

namespace bridge {

Memory::Memory(const IsolateLock& lock)
    : indexed_(lock.isolate(), v8::ObjectTemplate::New(lock.isolate())) {
  indexed_.Get(lock.isolate())->SetInternalFieldCount(HostObject::kFieldCount);
  AddReferenceIndices(indexed_.Get(lock.isolate()));
}

v8::MaybeLocal<v8::Object> Memory::Make(const IsolateLock& lock, HostObject::Kind kind,
                                        const Type* type, v8::Local<v8::Value> value) const {
  const auto& prototype =
      kind == HostObject::Kind::kPointer ? pointer_prototype_ : reference_prototype_;
  v8::Local<v8::Object> object;
  if (!indexed_.Get(lock.isolate())->NewInstance(lock.context()).ToLocal(&object) ||
      !engine::SetPrototype(lock.context(), object, prototype.Get(lock.isolate()))) {
    return {};
  }
  return HostObject::Initialize(object, kind, type, value).object();
}

v8::MaybeLocal<v8::Object> Memory::PointerTo(const IsolateLock& lock, void* address,
                                             Dispose dispose) {
  v8::Local<v8::Object> pointer;
  if (const auto found = pointers_.find(address); found != pointers_.end()) {
    pointer = found->second.pointer.Get(lock.isolate());
  } else if (!Make(lock, HostObject::Kind::kPointer, nullptr,
                   engine::MakeExternal(lock.isolate(), address))
                  .ToLocal(&pointer)) {
    if (dispose != nullptr) dispose(address);
    return {};
  }
  Entry& entry = pointers_[address];
  entry.address = address;
  if (dispose != nullptr) entry.dispose = dispose;
  entry.pointer.Reset(lock.isolate(), pointer);
  entry.pointer.SetWeak(
      &entry,
      [](const v8::WeakCallbackInfo<Entry>& info) {
        void* const collected = info.GetParameter()->address;
        IsolateLock::Current(info.GetIsolate()).Get<Memory>().pointers_.erase(collected);
      },
      v8::WeakCallbackType::kParameter);
  return pointer;
}

v8::MaybeLocal<v8::Object> Memory::Allocate(const IsolateLock& lock, size_t size) {
  void* address = std::calloc(std::max<size_t>(size, 1), 1);
  const v8::MaybeLocal<v8::Object> pointer = PointerTo(lock, address, std::free);
  if (!pointer.IsEmpty()) pointers_.at(address).size = size;
  return pointer;
}

std::optional<size_t> Memory::AllocatedSizeAt(void* address) const {
  const auto found = pointers_.find(address);
  return found == pointers_.end() ? std::nullopt : found->second.size;
}

void Memory::Free(const IsolateLock& lock, HostObject pointer) {
  const auto found = pointers_.find(AddressOfPointer(pointer));
  if (found == pointers_.end() || found->first == nullptr) return;
  if (found->second.dispose == nullptr) found->second.dispose = std::free;
  pointers_.erase(found);
  pointer.set_value(engine::MakeExternal(lock.isolate(), nullptr));
}

v8::MaybeLocal<v8::Object> Memory::MakeReference(const IsolateLock& lock, const Type* type,
                                                 v8::Local<v8::Value> value) const {
  return Make(lock, HostObject::Kind::kReference, type, value);
}

v8::MaybeLocal<v8::Value> Memory::ShareBytes(const IsolateLock& lock, id data) {
  objc::Retained kept = objc::Retained::Retain(data);
  void* bytes = nullptr;
  size_t length = 0;
  const auto read = [&] {
    length = objc::Send<"length", size_t>(data);
    bytes = objc::Send<"bytes", void*>(data);
  };
  if (!RunNative(lock, read)) return {};
  if (bytes == nullptr || length == 0) return v8::ArrayBuffer::New(lock.isolate(), 0);

  // The memory follows its bytes through a transfer, which a weak handle on the buffer would not.
  // V8 frees it on any thread, even inside a collection, so that only posts the release.
  struct Release {
    std::shared_ptr<EventLoop> loop;
    EventLoop::Task task;
  };
  const std::pair key(bytes, ++buffers_made_);
  shared_data_.emplace(key, std::move(kept));
  auto* release = new Release{lock.realm().loop().shared_from_this(),
                              lock.realm().AsTask([this, key](const IsolateLock&) {
                                std::ignore = shared_data_.extract(key);
                              })};
  sanitizers::HandOver(release);  // V8 passes it to its sweeper thread.
  return v8::ArrayBuffer::New(
      lock.isolate(), v8::ArrayBuffer::NewBackingStore(
                          bytes, length,
                          [](void* /*bytes*/, size_t /*length*/, void* context) {
                            sanitizers::HandedOver(context);
                            const std::unique_ptr<Release> owned(static_cast<Release*>(context));
                            owned->loop->Post(std::move(owned->task));
                          },
                          release));
}

id Memory::OwnerOf(const v8::BackingStore& memory) const {
  const auto found = shared_data_.lower_bound({memory.Data(), 0});
  return found != shared_data_.end() && found->first.first == memory.Data() ? found->second.get()
                                                                            : nil;
}

void Memory::SetPrototypes(const IsolateLock& lock, v8::Local<v8::Object> pointers,
                           v8::Local<v8::Object> references) {
  pointer_prototype_.Reset(lock.isolate(), pointers);
  reference_prototype_.Reset(lock.isolate(), references);
}

std::optional<HostObject> UnboundReference(v8::Local<v8::Value> value) {
  const std::optional<HostObject> host = HostObject::From(value, HostObject::Kind::kReference);
  return host && host->pointer<const Type>() == nullptr ? host : std::nullopt;
}

std::optional<void*> AddressOf(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (value->IsNullOrUndefined()) return nullptr;
  if (value->IsArrayBuffer()) return value.As<v8::ArrayBuffer>()->GetBackingStore()->Data();
  if (value->IsArrayBufferView()) {
    const auto view = value.As<v8::ArrayBufferView>();
    auto* start = static_cast<char*>(view->Buffer()->GetBackingStore()->Data());
    return start == nullptr ? nullptr : start + view->ByteOffset();
  }
  if (const std::optional<HostObject> host = HostObject::From(value)) {
    if (host->kind() == HostObject::Kind::kPointer) return AddressOfPointer(*host);
    if (host->kind() == HostObject::Kind::kStruct) return BytesOfStruct(*host);
    if (host->kind() == HostObject::Kind::kQueue) return host->pointer<void>();
    if (host->kind() == HostObject::Kind::kReference && !UnboundReference(value)) {
      return AddressOf(lock, host->value());
    }
  }
  return ThrowTypeError(lock, "Expected a Pointer, a typed Reference, a struct or a buffer");
}

v8::MaybeLocal<v8::Value> PointerToScript(const IsolateLock& lock, const Type& target,
                                          void* address) {
  if (address == nullptr) return v8::Null(lock.isolate());
  Memory& memory = lock.Get<Memory>();
  v8::Local<v8::Object> pointer;
  if (!memory.PointerTo(lock, address).ToLocal(&pointer)) return {};
  if (target.size == 0) return pointer;
  return memory.MakeReference(lock, &target, pointer).FromMaybe(v8::Local<v8::Object>());
}

}  // namespace bridge
