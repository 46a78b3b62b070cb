#ifndef RUNTIME_INTEROP_MEMBER_PROPERTIES_H_
#define RUNTIME_INTEROP_MEMBER_PROPERTIES_H_

// The properties of constructors and prototypes through which scripts reach native methods.

#include "runtime/interop/reflection.h"
#include "runtime/threading/values.h"

namespace bridge {

// Makes `name` call the methods of `member`, or read and write through them.
void DefineMember(const IsolateLock& lock, v8::Local<v8::Object> target, std::string_view name,
                  const Member& member);

// Those that the class itself adds.
void DefineMembers(const IsolateLock& lock, v8::Local<v8::Object> target,
                   const ClassMembers& members);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_MEMBER_PROPERTIES_H_
