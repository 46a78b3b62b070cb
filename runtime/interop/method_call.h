#ifndef RUNTIME_INTEROP_METHOD_CALL_H_
#define RUNTIME_INTEROP_METHOD_CALL_H_

// The functions through which scripts send messages.

#include "runtime/threading/values.h"

namespace bridge {

// A method, getter or setter. Its data is the Member.
void CallMember(const IsolateLock& lock, const CallInfo& info);

// `toString()`
void DescribeReceiver(const IsolateLock& lock, const CallInfo& info);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_METHOD_CALL_H_
