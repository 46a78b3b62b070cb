#ifndef RUNTIME_INTEROP_SUBCLASS_H_
#define RUNTIME_INTEROP_SUBCLASS_H_

// The three ways to extend a native class, which all register a real subclass.

#include <optional>

#include "runtime/threading/values.h"

namespace bridge {

// `Base.extend(members, {name, protocols, exposedMethods})`
void Extend(const IsolateLock& lock, const CallInfo& info);

// Whether `value` is the constructor of a class, or a function that inherits from one.
bool DescendsFromClass(const IsolateLock& lock, v8::Local<v8::Value> value);

// The class that `value` is the constructor of, or Nil. A function that `class` or `__extends`
// derived from one gets its subclass here, at its first use. Nothing if that throws.
std::optional<Class> ClassOfConstructor(const IsolateLock& lock, v8::Local<v8::Value> value);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_SUBCLASS_H_
