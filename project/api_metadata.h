#ifndef PROJECT_API_METADATA_H_
#define PROJECT_API_METADATA_H_

// What the bridge needs to know of the declarations in headers.

#include <string>
#include <vector>

#include "project/api.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

// For a type that follows another. There `?` would turn an object's `@` into a block's `@?`, so a
// long double, which the bridge cannot pass either, stands in.
inline std::string EncodingInList(const api::Type& type) {
  return type.encoding == "?" ? "D" : type.encoding;
}

// A class has rows for the methods of its protocols too. Functions and constants have no address.
bridge::Metadata MetadataOf(const api::Api& api);

// Both sets of rows. What a row of `overriding` says holds for its class and for the subclasses in
// `api`, and what it leaves unsaid comes from `declared`.
std::vector<bridge::MethodDeclaration> OverrideMethods(
    std::vector<bridge::MethodDeclaration> declared,
    const std::vector<bridge::MethodDeclaration>& overriding, const api::Api& api);

}  // namespace bridgefuzz

#endif  // PROJECT_API_METADATA_H_
