#ifndef PROJECT_FOUNDATION_SOURCE_H_
#define PROJECT_FOUNDATION_SOURCE_H_

#include <string>

#include "project/api.h"

namespace bridgefuzz::foundation {

// Objective-C++ that defines what runtime/interop/foundation_description.h declares.
std::string SourceOf(const api::Api& api);

}  // namespace bridgefuzz::foundation

#endif  // PROJECT_FOUNDATION_SOURCE_H_
