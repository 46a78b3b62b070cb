#ifndef PROJECT_API_JSON_H_
#define PROJECT_API_JSON_H_

// An Api as it passes between the programs of one build. It is no stored format.

#include <string>

#include "project/api.h"

namespace bridgefuzz::api {

// Its name in the folder of kProjectBuildVariable.
inline constexpr char kFileName[] = "api.json";

std::string ToJson(const Api& api);
// Throws std::runtime_error.
Api FromJson(const std::string& json);

}  // namespace bridgefuzz::api

#endif  // PROJECT_API_JSON_H_
