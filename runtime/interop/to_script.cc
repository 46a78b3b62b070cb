#include <bit>
#include <cmath>

#include "runtime/interop/adapters.h"
#include "runtime/interop/bindings.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/native_errors.h"
#include "runtime/interop/strings.h"
#include "runtime/interop/structs.h"
#include "runtime/interop/wrapping.h"
#include "runtime/objc/foundation.h"

namespace bridge {
namespace {

using Kind = Type::Kind;

template <typename T>
v8::MaybeLocal<v8::Value> AsValue(v8::MaybeLocal<T> maybe) {
  return maybe.FromMaybe(v8::Local<T>());
}

v8::MaybeLocal<v8::Value> ClassToScript(const IsolateLock& lock, Class cls) {
  if (cls == Nil) return v8::Null(lock.isolate());
  if (class_isMetaClass(cls) != 0) cls = objc_lookUpClass(class_getName(cls));
  const ClassBinding* binding = lock.Get<Bindings>().Of(lock, cls);
  return binding == nullptr ? v8::Local<v8::Function>() : binding->constructor.Get(lock.isolate());
}

v8::MaybeLocal<v8::Value> NumberToScript(const IsolateLock& lock, id number) {
  double value = 0;
  if (!RunNative(lock, [&] { value = objc::Send<"doubleValue", double>(number); })) return {};
  if (objc::IsBoolean(number)) return v8::Boolean::New(lock.isolate(), value != 0);
  return v8::Number::New(lock.isolate(), value);
}

v8::MaybeLocal<v8::Value> DateToScript(const IsolateLock& lock, id date) {
  double seconds = 0;
  if (!RunNative(lock, [&] { seconds = objc::Send<"timeIntervalSince1970", double>(date); })) {
    return {};
  }
  return v8::Date::New(lock.context(), std::round(seconds * 1000));
}

// The class among those that have a JavaScript form that `cls` descends from, or Nil.
Class PrimitiveAncestor(Class cls) {
  for (Class above = cls; above != Nil; above = class_getSuperclass(above)) {
    if (above == objc::ClassNamed<"NSString">() || above == objc::ClassNamed<"NSNumber">() ||
        above == objc::ClassNamed<"NSDate">() || above == objc::ClassNamed<"NSNull">()) {
      return objc::IsExtended(cls) ? Nil : above;
    }
  }
  return Nil;
}

v8::MaybeLocal<v8::Value> TextToScript(const IsolateLock& lock, const char* text) {
  if (text == nullptr) return v8::Null(lock.isolate());
  return Text(lock, text);
}

v8::MaybeLocal<v8::Value> ArrayToScript(const IsolateLock& lock, const Type& type,
                                        const char* native) {
  const Type& element = type.members.front();
  std::vector<v8::Local<v8::Value>> values(type.size / element.size);
  for (size_t i = 0; i < values.size(); ++i) {
    if (!ToScript(lock, element, native + (i * element.size)).ToLocal(&values[i])) return {};
  }
  return v8::Array::New(lock.isolate(), values.data(), values.size());
}

}  // namespace

v8::MaybeLocal<v8::Value> ObjectToScript(const IsolateLock& lock, id object, objc::Retained owned,
                                         Primitives primitives) {
  if (object == nil) return v8::Null(lock.isolate());
  if (objc::IsBlock(object)) return BlockToScript(lock, object, nullptr);
  if (objc::IsClass(object)) return ClassToScript(lock, reinterpret_cast<Class>(object));
  const Class cls = object_getClass(object);
  if (cls == objc::ClassNamed<"Protocol">()) {
    return AsValue(lock.Get<Bindings>().ProtocolObject(lock, reinterpret_cast<Protocol*>(object)));
  }
  const v8::Local<v8::Value> adapted = AdaptedValue(lock, object);
  if (!adapted.IsEmpty()) return adapted;

  const Class primitive = primitives == Primitives::kConvert ? PrimitiveAncestor(cls) : Nil;
  if (primitive == Nil) return AsValue(Wrap(lock, object, std::move(owned)));
  if (primitive == objc::ClassNamed<"NSString">()) return StringToScript(lock, object);
  if (primitive == objc::ClassNamed<"NSNumber">()) return NumberToScript(lock, object);
  if (primitive == objc::ClassNamed<"NSDate">()) return DateToScript(lock, object);
  return v8::Null(lock.isolate());
}

v8::MaybeLocal<v8::Value> ToScript(const IsolateLock& lock, const Type& type, const void* native) {
  v8::Isolate* isolate = lock.isolate();
  switch (type.kind) {
    case Kind::kVoid:
    case Kind::kUnsupported:
      break;
    case Kind::kBool:
      return v8::Boolean::New(isolate, Load<uint8_t>(native) != 0);
    case Kind::kSigned:
      return v8::Number::New(isolate,
                             static_cast<double>(static_cast<int64_t>(LoadInteger(type, native))));
    case Kind::kUnsigned:
      return v8::Number::New(isolate, static_cast<double>(LoadInteger(type, native)));
    case Kind::kFloat:
      return v8::Number::New(
          isolate, type.size == sizeof(float) ? Load<float>(native) : Load<double>(native));
    case Kind::kCString:
      return TextToScript(lock, Load<const char*>(native));
    case Kind::kSelector:
      return TextToScript(lock,
                          Load<SEL>(native) == nullptr ? nullptr : sel_getName(Load<SEL>(native)));
    case Kind::kObject:
      return ObjectToScript(lock, Load<id>(native));
    case Kind::kClass:
      return ClassToScript(lock, Load<Class>(native));
    case Kind::kBlock:
      return BlockToScript(lock, Load<id>(native), Signature::OfBlock(type));
    case Kind::kPointer:
      return PointerToScript(lock, type.members.front(), Load<void*>(native));
    case Kind::kStruct:
      return StructToScript(lock, type, native);
    case Kind::kArray:
      return ArrayToScript(lock, type, static_cast<const char*>(native));
  }
  return v8::Undefined(isolate);
}

}  // namespace bridge
