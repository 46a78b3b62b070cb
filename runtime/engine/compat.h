#ifndef RUNTIME_ENGINE_COMPAT_H_
#define RUNTIME_ENGINE_COMPAT_H_

// Every difference between the V8 versions that the bridge builds against.

#include <v8.h>

#include <array>
#include <cstdint>
#include <string>

namespace bridge::engine {

inline constexpr bool kHasFinalizers = BRIDGE_HAS_FINALIZERS;

// Makes `handle` weak in such a way that its object outlives the collection that finds it
// unreachable. `callback` must then reset the handle or call this again. Needs kHasFinalizers.
template <typename Parameter>
void SetFinalizer([[maybe_unused]] v8::Global<v8::Object>& handle,
                  [[maybe_unused]] Parameter* parameter,
                  [[maybe_unused]] typename v8::WeakCallbackInfo<Parameter>::Callback callback) {
#if BRIDGE_HAS_FINALIZERS
  handle.SetWeak(parameter, callback, v8::WeakCallbackType::kFinalizer);
#else
  std::abort();
#endif
}

#if V8_MAJOR_VERSION > 14 || (V8_MAJOR_VERSION == 14 && V8_MINOR_VERSION >= 2)
inline void* GetPointerField(v8::Local<v8::Object> object, int index) {
  return object->GetAlignedPointerFromInternalField(index, v8::kEmbedderDataTypeTagDefault);
}
inline void SetPointerField(v8::Local<v8::Object> object, int index, void* pointer) {
  object->SetAlignedPointerInInternalField(index, pointer, v8::kEmbedderDataTypeTagDefault);
}
inline void SetPointerFields(v8::Local<v8::Object> object, std::array<int, 2> indices,
                             std::array<void*, 2> pointers) {
  for (size_t i = 0; i < indices.size(); ++i) SetPointerField(object, indices[i], pointers[i]);
}
inline v8::Local<v8::Value> MakeExternal(v8::Isolate* isolate, const void* pointer) {
  return v8::External::New(isolate, const_cast<void*>(pointer), v8::kExternalPointerTypeTagDefault);
}
template <typename T>
T* ReadExternal(v8::Local<v8::Value> value) {
  return static_cast<T*>(value.As<v8::External>()->Value(v8::kExternalPointerTypeTagDefault));
}
#else
inline void* GetPointerField(v8::Local<v8::Object> object, int index) {
  return object->GetAlignedPointerFromInternalField(index);
}
inline void SetPointerField(v8::Local<v8::Object> object, int index, void* pointer) {
  object->SetAlignedPointerInInternalField(index, pointer);
}
inline void SetPointerFields(v8::Local<v8::Object> object, std::array<int, 2> indices,
                             std::array<void*, 2> pointers) {
  object->SetAlignedPointerInInternalFields(indices.size(), indices.data(), pointers.data());
}
inline v8::Local<v8::Value> MakeExternal(v8::Isolate* isolate, const void* pointer) {
  return v8::External::New(isolate, const_cast<void*>(pointer));
}
template <typename T>
T* ReadExternal(v8::Local<v8::Value> value) {
  return static_cast<T*>(value.As<v8::External>()->Value());
}
#endif

#if V8_MAJOR_VERSION >= 13

inline v8::Local<v8::Value> GetPrototype(v8::Local<v8::Object> object) {
  return object->GetPrototypeV2();
}
inline bool SetPrototype(v8::Local<v8::Context> context, v8::Local<v8::Object> object,
                         v8::Local<v8::Value> prototype) {
  return object->SetPrototypeV2(context, prototype).FromMaybe(false);
}
inline void ReadUtf16(v8::Isolate* isolate, v8::Local<v8::String> string, std::u16string& text) {
  text.resize(string->Length());
  string->WriteV2(isolate, 0, text.size(), reinterpret_cast<uint16_t*>(text.data()));
}
inline v8::ScriptOrigin OriginNamed(v8::Isolate* /*isolate*/, v8::Local<v8::String> name) {
  return {name};
}
template <typename T>
v8::Local<v8::Object> HolderOf(const v8::PropertyCallbackInfo<T>& info) {
  return info.HolderV2();
}
inline v8::internal::Address AddressOf(v8::Local<v8::Object> object) {
  return v8::internal::ValueHelper::ValueAsAddress(*object);
}

// An interceptor returns Intercept(), having set its result, or else PassOn(). One for writes
// returns InterceptWrite() in place of the first.
using Intercepted = v8::Intercepted;
using WriteInfo = v8::PropertyCallbackInfo<void>;
inline Intercepted Intercept() { return v8::Intercepted::kYes; }
inline Intercepted PassOn() { return v8::Intercepted::kNo; }
inline Intercepted InterceptWrite(const WriteInfo& /*info*/) { return Intercept(); }

#else

inline v8::Local<v8::Value> GetPrototype(v8::Local<v8::Object> object) {
  return object->GetPrototype();
}
inline bool SetPrototype(v8::Local<v8::Context> context, v8::Local<v8::Object> object,
                         v8::Local<v8::Value> prototype) {
  return object->SetPrototype(context, prototype).FromMaybe(false);
}
inline void ReadUtf16(v8::Isolate* isolate, v8::Local<v8::String> string, std::u16string& text) {
  text.resize(string->Length());
  string->Write(isolate, reinterpret_cast<uint16_t*>(text.data()), 0, string->Length(),
                v8::String::NO_NULL_TERMINATION);
}
inline v8::ScriptOrigin OriginNamed(v8::Isolate* isolate, v8::Local<v8::String> name) {
  return {isolate, name};
}
template <typename T>
v8::Local<v8::Object> HolderOf(const v8::PropertyCallbackInfo<T>& info) {
  return info.Holder();
}
inline v8::internal::Address AddressOf(v8::Local<v8::Object> object) {
  return *reinterpret_cast<const v8::internal::Address*>(*object);
}

using Intercepted = void;
using WriteInfo = v8::PropertyCallbackInfo<v8::Value>;
inline Intercepted Intercept() {}
inline Intercepted PassOn() {}
inline Intercepted InterceptWrite(const WriteInfo& info) { info.GetReturnValue().Set(true); }

#endif

inline v8::Local<v8::Value> GetValueField(v8::Local<v8::Object> object, int index) {
  return object->GetInternalField(index).As<v8::Value>();
}

// Whether `copy` still has the hidden class of the template's instance that it was cloned from, and
// so has gained no named property. It reads the class as V8's own inline functions do.
inline bool HasShapeOf(v8::Local<v8::Object> copy, v8::Local<v8::Object> original) {
  using Internals = v8::internal::Internals;
  return Internals::ReadTaggedPointerField(AddressOf(copy), Internals::kHeapObjectMapOffset) ==
         Internals::ReadTaggedPointerField(AddressOf(original), Internals::kHeapObjectMapOffset);
}

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_COMPAT_H_
