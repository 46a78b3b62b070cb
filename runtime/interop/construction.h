#ifndef RUNTIME_INTEROP_CONSTRUCTION_H_
#define RUNTIME_INTEROP_CONSTRUCTION_H_

// The functions through which scripts make objects.

#include "runtime/threading/values.h"

namespace bridge {

// `new C()`, `new C(pointer)`, `new C(arguments)`, and `C.call(this)` in a constructor that
// TypeScript wrote.
void Construct(const IsolateLock& lock, const CallInfo& info);

// `C.alloc()`
void MakePlaceholder(const IsolateLock& lock, const CallInfo& info);

// Gives `made`, the result of an initializer, what a script has put on the placeholder of `cls`.
// False if it throws.
[[nodiscard]] bool InheritFromPlaceholder(const IsolateLock& lock,
                                          v8::Local<v8::Object> placeholder, Class cls,
                                          v8::Local<v8::Value> made);

// The class that `constructor` stands for, if scripts may send it messages. Nil if it throws.
Class RequireClass(const IsolateLock& lock, v8::Local<v8::Value> constructor);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_CONSTRUCTION_H_
