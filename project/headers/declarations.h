#ifndef PROJECT_HEADERS_DECLARATIONS_H_
#define PROJECT_HEADERS_DECLARATIONS_H_

#include <clang-c/Index.h>

#include <functional>

#include "project/api.h"

namespace bridgefuzz::headers {

// Adds what the files of `unit` that are `wanted` declare, unless `api` has it already. A class
// stays foreign until the file with its @interface is wanted.
void ReadDeclarations(CXTranslationUnit unit, const std::function<bool(CXFile)>& wanted,
                      bool uses_arc, api::Api& api);

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_DECLARATIONS_H_
