#include "runtime/interop/array_access.h"

#include "runtime/interop/conversion.h"
#include "runtime/interop/native_errors.h"
#include "runtime/interop/wrapping.h"
#include "runtime/objc/foundation.h"

namespace bridge {
namespace {

// Nothing if it throws, and an empty handle past the end.
std::optional<v8::Local<v8::Value>> ElementAt(const IsolateLock& lock, v8::Local<v8::Value> wrapper,
                                              size_t index) {
  lock.Get<Lifetime>().FlushReleases(lock);
  const id array = UnwrapReceiver(lock, wrapper, objc::ClassNamed<"NSArray">());
  if (array == nil) return std::nullopt;
  Lifetime::InUse in_use(lock.Get<Lifetime>());
  in_use.Add(array);
  std::optional<id> element;
  const auto read = [&] {
    if (index < objc::Send<"count", size_t>(array)) {
      element = objc::Send<"objectAtIndex:">(array, index);
    }
  };
  v8::Local<v8::Value> value;
  if (!RunNative(lock, read) || (element && !ObjectToScript(lock, *element).ToLocal(&value))) {
    return std::nullopt;
  }
  return value;
}

engine::Intercepted GetElement(uint32_t index, const v8::PropertyCallbackInfo<v8::Value>& info) {
  if (!IsWrapper(HostObject::From(engine::HolderOf(info)))) return engine::PassOn();
  const auto element =
      ElementAt(IsolateLock::Current(info.GetIsolate()), engine::HolderOf(info), index);
  if (element && element->IsEmpty()) return engine::PassOn();
  if (element) info.GetReturnValue().Set(*element);
  return engine::Intercept();
}

// An index may be the count, which appends.
void WriteElement(const IsolateLock& lock, v8::Local<v8::Value> wrapper, size_t index,
                  v8::Local<v8::Value> value) {
  lock.Get<Lifetime>().FlushReleases(lock);
  const id array = UnwrapReceiver(lock, wrapper, objc::ClassNamed<"NSMutableArray">());
  if (array == nil) return;
  Lifetime::InUse in_use(lock.Get<Lifetime>());
  in_use.Add(array);
  const std::optional<id> given = ObjectToNative(lock, value, ReleasedUse::kArgument);
  if (!given) return;
  const id element = *given == nil ? objc::NullObject() : *given;
  in_use.Add(element);
  std::ignore = RunNative(lock, [&] {
    if (index == objc::Send<"count", size_t>(array)) {
      objc::Send<"addObject:", void>(array, element);
    } else {
      objc::Send<"replaceObjectAtIndex:withObject:", void>(array, index, element);
    }
  });
}

engine::Intercepted SetElement(uint32_t index, v8::Local<v8::Value> value,
                               const engine::WriteInfo& info) {
  WriteElement(IsolateLock::Current(info.GetIsolate()), engine::HolderOf(info), index, value);
  return engine::InterceptWrite(info);
}

// Iterates over the elements that the array has now.
void Iterate(const IsolateLock& lock, const CallInfo& info) {
  std::vector<v8::Local<v8::Value>> values;
  while (true) {
    const auto element = ElementAt(lock, info.This(), values.size());
    if (!element) return;
    if (element->IsEmpty()) break;
    values.push_back(*element);
  }
  const v8::Local<v8::Array> array = v8::Array::New(lock.isolate(), values.data(), values.size());
  v8::Local<v8::Value> iterate;
  if (array->Get(lock.context(), v8::Symbol::GetIterator(lock.isolate())).ToLocal(&iterate) &&
      iterate->IsFunction()) {
    Return(info, iterate.As<v8::Function>()->Call(lock.context(), array, 0, nullptr));
  }
}

}  // namespace

void AddArrayIndices(v8::Local<v8::ObjectTemplate> wrappers) {
  wrappers->SetHandler(v8::IndexedPropertyHandlerConfiguration(GetElement, SetElement));
}

void DefineArrayIterator(const IsolateLock& lock, v8::Local<v8::Object> prototype) {
  v8::Local<v8::Function> iterate;
  if (!MakeFunction(lock, AsCallback<Iterate>).ToLocal(&iterate)) return;
  std::ignore = prototype->DefineOwnProperty(
      lock.context(), v8::Symbol::GetIterator(lock.isolate()), iterate, v8::DontEnum);
}

}  // namespace bridge
