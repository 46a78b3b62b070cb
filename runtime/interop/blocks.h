#ifndef RUNTIME_INTEROP_BLOCKS_H_
#define RUNTIME_INTEROP_BLOCKS_H_

#include <optional>

#include "runtime/interop/signature.h"
#include "runtime/lifetime/released_access.h"
#include "runtime/threading/values.h"

namespace bridge {

// A block that runs a script's function, or the native block that a function stands for. It is
// autoreleased or otherwise not owned. `signature` is null if the parameter does not declare one.
std::optional<id> BlockToNative(const IsolateLock& lock, v8::Local<v8::Value> value,
                                const Signature* signature, ReleasedUse use);

// The function that a block was made from, or one that calls the block. `declared` may be null; the
// block's own signature then serves.
v8::MaybeLocal<v8::Value> BlockToScript(const IsolateLock& lock, id block,
                                        const Signature* declared);

// The wrapper, usable or released, behind a function that calls a native block.
std::optional<HostObject> NativeBlockOf(const IsolateLock& lock, v8::Local<v8::Value> function);

}  // namespace bridge

#endif  // RUNTIME_INTEROP_BLOCKS_H_
