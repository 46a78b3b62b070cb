#ifndef PROJECT_HEADERS_HEADER_SET_H_
#define PROJECT_HEADERS_HEADER_SET_H_

#include <string>
#include <vector>

#include "project/api.h"

namespace bridgefuzz::headers {

// Reads headers after Foundation's, in an order and a language in which they compile. Those that
// clash with others are read apart. `command` is the compiler and its flags.
api::Api ReadHeaderSet(const std::vector<std::string>& command,
                       const std::vector<std::string>& headers);

}  // namespace bridgefuzz::headers

#endif  // PROJECT_HEADERS_HEADER_SET_H_
