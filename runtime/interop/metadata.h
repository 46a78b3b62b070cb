#ifndef RUNTIME_INTEROP_METADATA_H_
#define RUNTIME_INTEROP_METADATA_H_

// The process's table of what reflection cannot tell. Declare() adds to it. Rows are never removed,
// so the results here stay valid.

#include <objc/runtime.h>

#include <string_view>

#include "bridge.h"
#include "runtime/interop/signature.h"

namespace bridge {

struct NativeFunctionRow : FunctionDeclaration {
  const Signature* signature;
};

// The declaration nearest to `cls` on the way up. `selector` starts with its + or -.
const MethodDeclaration* FindMethodDeclaration(Class cls, std::string_view selector);

const NativeFunctionRow* FindFunction(std::string_view name);
const ConstantDeclaration* FindConstant(std::string_view name);
const StructDeclaration* FindStructByName(std::string_view name);
const StructDeclaration* FindStructByTag(std::string_view tag);

// The rows that every process starts with.
Metadata FoundationMetadata();

}  // namespace bridge

#endif  // RUNTIME_INTEROP_METADATA_H_
