#ifndef PROJECT_SCHEMA_H_
#define PROJECT_SCHEMA_H_

#include <nlohmann/json.hpp>
#include <string_view>

namespace bridgefuzz {

using OrderedJson = nlohmann::ordered_json;

// Parses the text, and checks it against bridgefuzz.schema.json. Throws ProjectError with the line
// or the key at fault.
OrderedJson ParseAndValidate(std::string_view text);

}  // namespace bridgefuzz

#endif  // PROJECT_SCHEMA_H_
