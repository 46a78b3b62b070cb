#include "runtime/interop/adapters.h"

#include "runtime/interop/conversion.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/native_errors.h"
#include "runtime/lifetime/references.h"
#include "runtime/objc/classes.h"
#include "runtime/objc/foundation.h"

namespace bridge {
namespace {

struct Adapted {
  Adapted(const IsolateLock& lock, v8::Local<v8::Object> viewed) : value(lock, viewed) {}

  Counted<Population::kAdapters> counted;
  const StrongReference value;

  // For data. A pointer that -bytes gave out stays good even if the buffer or its runtime goes.
  std::shared_ptr<v8::BackingStore> memory;
  objc::Retained owner;  // If that memory is an NSData's.
  size_t offset = 0;
};

using AdapterClass = objc::Carrier<Adapted>;

// Calls `read` with the adapter's value, unless its runtime is gone.
template <typename Read>
void WithValue(id self, Read read) {
  const auto adapted = AdapterClass::PayloadOf(self);
  if (!adapted) return;
  // Foundation follows a value that contains itself without running any script for V8 to stop.
  if (StackIsNearlyFull()) objc::Raise("NSGenericException", "A value is nested too deeply");
  Realm::Enter(adapted->value.realm(), [&](const IsolateLock& lock) {
    read(lock, adapted->value.Get(lock).As<v8::Object>());
  });
}

// A collection cannot hold nil, so whatever has no object is NSNull. So is one that is
// deallocating, which Foundation would go on to retain.
id ToElement(const IsolateLock& lock, v8::MaybeLocal<v8::Value> maybe) {
  v8::Local<v8::Value> value;
  const id object = maybe.ToLocal(&value)
                        ? ObjectToNative(lock, value, ReleasedUse::kElement).value_or(nil)
                        : nil;
  if (object == nil || objc::IsDeallocating(object)) return objc::NullObject();
  lock.KeepForCaller(objc::Retained::Retain(object));
  return object;
}

// Through the property, as the array may be behind a Proxy.
size_t LengthOf(const IsolateLock& lock, v8::Local<v8::Object> array) {
  if (array->IsArray()) return array.As<v8::Array>()->Length();
  v8::Local<v8::Value> length;
  if (!GetProperty(lock, array, "length").ToLocal(&length)) return 0;
  return length->Uint32Value(lock.context()).FromMaybe(0);
}

size_t ArrayCount(id self, SEL /*selector*/) {
  size_t count = 0;
  WithValue(self, [&](const IsolateLock& lock, auto array) { count = LengthOf(lock, array); });
  return count;
}

id ArrayElement(id self, SEL /*selector*/, size_t index) {
  // The runtime may go between a caller's -count and this, which is no fault of the caller's.
  id element = objc::NullObject();
  WithValue(self, [&](const IsolateLock& lock, auto array) {
    element = index < LengthOf(lock, array)
                  ? ToElement(lock, array->Get(lock.context(), static_cast<uint32_t>(index)))
                  : nil;
  });
  if (element == nil) objc::Raise("NSRangeException", fmt::format("No element {}", index));
  return element;
}

// An object's keys, or a Map's keys and values in turn.
struct Keys {
  Keys(const IsolateLock& lock, v8::Local<v8::Object> dictionary) {
    if (dictionary->IsMap()) {
      list = dictionary.As<v8::Map>()->AsArray();
      stride = 2;
    } else {
      constexpr auto kFilter =
          static_cast<v8::PropertyFilter>(v8::ONLY_ENUMERABLE | v8::SKIP_SYMBOLS);
      std::ignore = dictionary
                        ->GetOwnPropertyNames(lock.context(), kFilter,
                                              v8::KeyConversionMode::kConvertToString)
                        .ToLocal(&list);
    }
  }

  uint32_t size() const { return list.IsEmpty() ? 0 : list->Length() / stride; }

  v8::Local<v8::Array> list;
  uint32_t stride = 1;
};

size_t DictionaryCount(id self, SEL /*selector*/) {
  size_t count = 0;
  WithValue(self, [&](const IsolateLock& lock, auto value) { count = Keys(lock, value).size(); });
  return count;
}

id DictionaryKeys(id self, SEL /*selector*/) {
  const id keys = objc::SendToClass<"NSMutableArray", "array">();
  WithValue(self, [&](const IsolateLock& lock, auto dictionary) {
    const Keys all(lock, dictionary);
    for (uint32_t i = 0; i < all.size(); ++i) {
      objc::Send<"addObject:", void>(
          keys, ToElement(lock, all.list->Get(lock.context(), i * all.stride)));
    }
  });
  return keys;
}

// A key such as a Date does not come back from native code as the same value, and Foundation may
// have copied any key. So the Map's own are compared as Foundation would compare them.
id ElementForEqualKey(const IsolateLock& lock, v8::Local<v8::Map> map, id native_key) {
  const Keys all(lock, map);
  for (uint32_t i = 0; i < all.size(); ++i) {
    v8::Local<v8::Value> key;
    if (!all.list->Get(lock.context(), i * all.stride).ToLocal(&key)) return nil;
    if (key->IsString() || key->IsNumber() || key->IsSymbol()) continue;
    const id own = ToElement(lock, key);
    bool is_equal = false;
    if (!RunNative(lock, [&] { is_equal = objc::Send<"isEqual:", BOOL>(own, native_key) != 0; }))
      return nil;
    if (is_equal) return ToElement(lock, all.list->Get(lock.context(), (i * all.stride) + 1));
  }
  return nil;
}

id DictionaryElement(id self, SEL /*selector*/, id native_key) {
  id element = nil;
  WithValue(self, [&](const IsolateLock& lock, v8::Local<v8::Object> dictionary) {
    v8::Local<v8::Value> key;
    if (native_key == nil || !ObjectToScript(lock, native_key).ToLocal(&key)) return;
    if (dictionary->IsMap()) {
      const auto map = dictionary.As<v8::Map>();
      if (map->Has(lock.context(), key).FromMaybe(false)) {
        element = ToElement(lock, map->Get(lock.context(), key));
      } else {
        element = ElementForEqualKey(lock, map, native_key);
      }
    } else if (key->IsString() &&
               dictionary->HasOwnProperty(lock.context(), key.As<v8::String>()).FromMaybe(false)) {
      element = ToElement(lock, dictionary->Get(lock.context(), key));
    }
  });
  return element;
}

id DictionaryKeyEnumerator(id self, SEL selector) {
  return objc::Send<"objectEnumerator">(DictionaryKeys(self, selector));
}

id DictionaryObjectEnumerator(id self, SEL selector) {
  return objc::Send<"objectEnumerator">(objc::Send<"objectsForKeys:notFoundMarker:">(
      self, DictionaryKeys(self, selector), objc::NullObject()));
}

// NSFastEnumerationState.
struct Enumeration {
  size_t next;
  id* items;
  size_t* mutations;
  id keys;
  size_t unchanging;
};

size_t DictionaryEnumerate(id self, SEL selector, Enumeration* state, id* items, size_t room) {
  if (state->next == 0) state->keys = DictionaryKeys(self, selector);
  const size_t count = std::min(room, objc::Send<"count", size_t>(state->keys) - state->next);
  for (size_t i = 0; i < count; ++i) {
    items[i] = objc::Send<"objectAtIndex:">(state->keys, state->next++);
  }
  state->items = items;
  state->mutations = &state->unchanging;
  return count;
}

size_t DataLength(id self, SEL /*selector*/) {
  size_t length = 0;
  WithValue(self, [&](const IsolateLock& /*lock*/, v8::Local<v8::Object> data) {
    if (data->IsArrayBufferView()) {
      length = data.As<v8::ArrayBufferView>()->ByteLength();
    } else {
      length = data->IsArrayBuffer() ? data.As<v8::ArrayBuffer>()->ByteLength()
                                     : data.As<v8::SharedArrayBuffer>()->ByteLength();
    }
  });
  return length;
}

const void* DataBytes(id self, SEL /*selector*/) {
  const auto adapted = AdapterClass::PayloadOf(self);
  if (!adapted || adapted->memory->Data() == nullptr) return nullptr;
  return static_cast<const char*>(adapted->memory->Data()) + adapted->offset;
}

template <objc::SelectorName kName, typename Function>
objc::MethodDefinition Implement(Function* function, const char* types) {
  return {objc::Selector<kName>(), objc::AsImplementation(function), types};
}

struct AdapterClasses {
  AdapterClass array{"ArrayAdapter",
                     objc::ClassNamed<"NSArray">(),
                     {
                         Implement<"count">(ArrayCount, "Q@:"),
                         Implement<"objectAtIndex:">(ArrayElement, "@@:Q"),
                     }};
  AdapterClass dictionary{
      "DictionaryAdapter",
      objc::ClassNamed<"NSDictionary">(),
      {
          Implement<"count">(DictionaryCount, "Q@:"),
          Implement<"allKeys">(DictionaryKeys, "@@:"),
          Implement<"objectForKey:">(DictionaryElement, "@@:@"),
          Implement<"keyEnumerator">(DictionaryKeyEnumerator, "@@:"),
          Implement<"objectEnumerator">(DictionaryObjectEnumerator, "@@:"),
          Implement<"countByEnumeratingWithState:objects:count:">(DictionaryEnumerate, "Q@:^v^@Q"),
      }};
  AdapterClass data{"NSDataAdapter",
                    objc::ClassNamed<"NSData">(),
                    {
                        Implement<"length">(DataLength, "Q@:"),
                        Implement<"bytes">(DataBytes, "^v@:"),
                    }};
};

const AdapterClasses& Classes() {
  static const AdapterClasses classes;
  return classes;
}

}  // namespace

void RegisterAdapterClasses() { Classes(); }

objc::Retained MakeAdapter(const IsolateLock& lock, v8::Local<v8::Object> value) {
  auto adapted = std::make_unique<Adapted>(lock, value);
  if (value->IsArrayBufferView()) {
    adapted->memory = value.As<v8::ArrayBufferView>()->Buffer()->GetBackingStore();
    adapted->offset = value.As<v8::ArrayBufferView>()->ByteOffset();
  } else if (value->IsArrayBuffer()) {
    adapted->memory = value.As<v8::ArrayBuffer>()->GetBackingStore();
  } else if (value->IsSharedArrayBuffer()) {
    adapted->memory = value.As<v8::SharedArrayBuffer>()->GetBackingStore();
  }
  if (adapted->memory != nullptr) {
    adapted->owner = objc::Retained::Retain(lock.Get<Memory>().OwnerOf(*adapted->memory));
    return Classes().data.Make(std::move(adapted));
  }

  v8::Local<v8::Value> target = value;
  while (target->IsProxy()) target = target.As<v8::Proxy>()->GetTarget();
  return (target->IsArray() ? Classes().array : Classes().dictionary).Make(std::move(adapted));
}

objc::Retained MakeArrayAdapter(const IsolateLock& lock, v8::Local<v8::Object> value) {
  return Classes().array.Make(std::make_unique<Adapted>(lock, value));
}

v8::Local<v8::Value> AdaptedValue(const IsolateLock& lock, id object) {
  const AdapterClasses& classes = Classes();
  const Class cls = object_getClass(object);
  if (!classes.array.Is(cls) && !classes.dictionary.Is(cls) && !classes.data.Is(cls)) return {};
  const auto adapted = AdapterClass::PayloadOf(object);
  if (!adapted || !adapted->value.BelongsTo(lock)) return {};
  return adapted->value.Get(lock);
}

}  // namespace bridge
