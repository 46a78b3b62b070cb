#ifndef RUNTIME_INTEROP_METADATA_H_
#define RUNTIME_INTEROP_METADATA_H_

// The process's table of what reflection cannot tell. Declare() adds to it, and beneath it lies the
// description of Foundation. Rows are never removed, so the results here stay valid.

#include <objc/runtime.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bridge.h"
#include "runtime/interop/signature.h"

namespace bridge {

struct NativeFunctionRow : FunctionDeclaration {
  const Signature* signature;
};

// All that is declared of a method, by the first of `declarers` that says anything. Those are the
// names of classes and protocols. `selector` starts with its + or -. The types are always given.
MethodDeclaration DeclarationOf(std::span<const std::string> declarers, std::string_view selector,
                                const std::string& reflected_types);

const NativeFunctionRow* FindFunction(std::string_view name);
const ConstantDeclaration* FindConstant(std::string_view name);
const StructDeclaration* FindStructByName(std::string_view name);
const StructDeclaration* FindStructByTag(std::string_view tag);
std::optional<int64_t> FindEnumerator(std::string_view name);
std::vector<EnumDeclaration::Member> FindEnum(std::string_view name);  // Empty if there is none.
bool IsOfFoundation(Class cls);
Protocol* FindProtocol(const std::string& name);

// Whether the last parameter is an NSError** that scripts may leave out. Any other `id*` may be an
// array to fill.
bool EndsInError(const Signature& signature, bool if_unnamed);

// The rows that every process starts with.
Metadata FoundationMetadata();

}  // namespace bridge

#endif  // RUNTIME_INTEROP_METADATA_H_
