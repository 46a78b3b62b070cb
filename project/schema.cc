#include "project/schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include "fuzzers/case/words.h"
#include "project/project.h"

namespace bridgefuzz {
namespace {

constexpr int kDeepest = 16;
// std::regex recurses once for each character.
constexpr size_t kLongestPatterned = 256;

[[noreturn]] void Refuse(const std::string& where, const std::string& problem) {
  throw ProjectError(where.empty() ? problem : where + ": " + problem);
}

std::string WithArticle(std::string_view type) {
  if (type == "null") return "null";
  if (type == "boolean") return "true or false";
  return fmt::format("{} {}", type == "object" || type == "array" ? "an" : "a", type);
}

void ValidateText(const std::string& text, const OrderedJson& schema, const std::string& where) {
  if (text.empty()) Refuse(where, "it is empty");
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte < ' '; })) {
    Refuse(where, Quote(text) + " has a control character; in JSON, a backslash is written twice");
  }
  if (!schema.contains("pattern")) return;
  if (text.size() <= kLongestPatterned &&
      std::regex_match(text, std::regex(schema["pattern"].get<std::string>()))) {
    return;
  }
  Refuse(where, fmt::format("{} is not written like {}", Quote(text),
                            Quote(schema["examples"][0].get<std::string>())));
}

// The keywords that bridgefuzz.schema.json uses, and no others.
void Validate(const OrderedJson& value, const OrderedJson& schema, const std::string& where) {
  if (schema.contains("enum")) {
    if (std::ranges::count(schema["enum"], value) > 0) return;
    Refuse(where,
           fmt::format("expected one of {}, not {:.60}", schema["enum"].dump(), value.dump()));
  }
  if (const std::string type = schema["type"]; type != value.type_name()) {
    Refuse(where,
           fmt::format("expected {}, not {}", WithArticle(type), WithArticle(value.type_name())));
  }
  if (value.is_string()) ValidateText(value, schema, where);
  if (value.is_array()) {
    if (value.empty() && schema.contains("minItems")) Refuse(where, "it is empty");
    if (value.size() > schema.value("maxItems", value.size())) {
      Refuse(where, fmt::format("it has more than {} items", schema["maxItems"].dump()));
    }
    for (size_t i = 0; i < value.size(); ++i) {
      Validate(value[i], schema["items"], fmt::format("{}[{}]", where, i));
    }
  }
  if (!value.is_object()) return;

  for (const auto& [key, member] : value.items()) {
    const std::string inside = where.empty() ? key : fmt::format("{}.{}", where, key);
    if (schema.contains("propertyNames")) {
      ValidateText(key, schema["propertyNames"], where);
      Validate(member, schema["additionalProperties"], inside);
    } else if (schema["properties"].contains(key)) {
      Validate(member, schema["properties"][key], inside);
    } else {
      std::vector<std::string_view> keys;
      for (const auto& known : schema["properties"].get_ref<const OrderedJson::object_t&>()) {
        if (!known.first.starts_with('$')) keys.push_back(known.first);
      }
      Refuse(where, "unknown key " + Quote(key) + Suggest(key, keys));
    }
  }
  for (const OrderedJson& key : schema.value("required", OrderedJson::array())) {
    if (!value.contains(key)) Refuse(where, Quote(key.get<std::string>()) + " is missing");
  }
}

OrderedJson Parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    Refuse("", "it has NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
  }
  // Of two equal keys the parser would silently keep one.
  std::vector<std::set<std::string>> open;
  const auto watch = [&open](int depth, OrderedJson::parse_event_t event, OrderedJson& parsed) {
    using enum OrderedJson::parse_event_t;
    if (depth > kDeepest) Refuse("", "it is nested too deeply");
    if (event == object_start) open.emplace_back();
    if (event == object_end) open.pop_back();
    if (event == key && !open.back().insert(parsed).second) {
      Refuse("", "the key " + Quote(parsed.get<std::string>()) + " is given twice");
    }
    return true;
  };
  try {
    return OrderedJson::parse(text, watch, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const OrderedJson::exception& error) {
    const std::string message = error.what();
    Refuse("", message.substr(message.find(']') + 2, 400));
  }
}

}  // namespace

OrderedJson ParseAndValidate(std::string_view text) {
  OrderedJson document = Parse(text);
  Validate(document,
           OrderedJson::parse(
#include "project/bridgefuzz.schema.json.inc"
               ),
           "");
  return document;
}

}  // namespace bridgefuzz
