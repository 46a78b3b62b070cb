#include "project/schema.h"

#include <fmt/format.h>
#include <rapidjson/schema.h>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/words.h"
#include "project/project.h"

namespace bridgefuzz {
namespace {

using ErrorValue = rapidjson::SchemaValidator::ValueType;

constexpr int kDeepest = 16;
constexpr const char* kSchemaText =
#include "project/bridgefuzz.schema.json.inc"
    ;

[[noreturn]] void Refuse(const std::string& where, const std::string& problem) {
  throw ProjectError(where.empty() ? problem : where + ": " + problem);
}

std::string WithArticle(std::string_view type) {
  if (type == "null") return "null";
  if (type == "boolean") return "true or false";
  return fmt::format("{} {}", type == "object" || type == "array" ? "an" : "a", type);
}

// Where the schema takes a boolean beside an object, it takes only false.
std::string Expected(const OrderedJson& type) {
  if (type.is_string()) return WithArticle(type.get<std::string>());
  return fmt::format("{} or {}", Expected(type[0]),
                     type[1] == "boolean" ? "false" : "a whole number");
}

// A part of a document, and the way to it as messages write it: "classes.View.methods".
struct Part {
  Part Member(const std::string& key) const {
    return {&value->at(key), where.empty() ? key : fmt::format("{}.{}", where, key)};
  }
  Part Item(size_t index) const { return {&value->at(index), fmt::format("{}[{}]", where, index)}; }

  const OrderedJson* value;
  std::string where = {};
};

// `reference` is a JSON pointer in a URI's fragment.
Part Follow(const OrderedJson& root, const ErrorValue& reference) {
  const rapidjson::Pointer pointer(reference.GetString(), reference.GetStringLength());
  Part part = {&root};
  for (const auto& token : std::span(pointer.GetTokens(), pointer.GetTokenCount())) {
    part = part.value->is_array() ? part.Item(token.index)
                                  : part.Member(std::string(token.name, token.length));
  }
  return part;
}

std::string NotWrittenLike(const std::string& text, const std::string& example) {
  return fmt::format("{} is not written like {}", Quote(text), Quote(example));
}

std::string DescribeWrongKey(const std::string& key, const OrderedJson& rule) {
  if (rule.contains("patternProperties")) {
    return NotWrittenLike(key, rule["examples"][0].begin().key());
  }
  std::vector<std::string_view> keys;
  for (const auto& known : rule["properties"].get_ref<const OrderedJson::object_t&>()) {
    if (!known.first.starts_with('$')) keys.push_back(known.first);
  }
  return "unknown key " + Quote(key) + Suggest(key, keys);
}

// `error` is RapidJSON's account of how `value` broke the `keyword` of `rule`.
std::string Describe(std::string_view keyword, const ErrorValue& error, const OrderedJson& value,
                     const OrderedJson& rule) {
  if (keyword == "type") {
    return fmt::format("expected {}, not {}", Expected(rule["type"]),
                       WithArticle(value.type_name()));
  }
  if (keyword == "not") return fmt::format("expected {}, not true", Expected(rule["type"]));
  if (keyword == "enum") {
    return fmt::format("expected one of {}, not {:.60}", rule["enum"].dump(), value.dump());
  }
  if (keyword == "additionalProperties") {
    return DescribeWrongKey(error["disallowed"].GetString(), rule);
  }
  if (keyword == "required") return Quote(error["missing"][0].GetString()) + " is missing";
  if (keyword == "pattern") return NotWrittenLike(value, rule["examples"][0]);
  if (keyword == "minLength" || keyword == "minItems") return "it is empty";
  if (keyword == "maxItems") return fmt::format("it has more than {} items", rule[keyword].dump());
  return fmt::format("it breaks the schema's rule {}: {}", Quote(keyword), rule[keyword].dump());
}

void Validate(const OrderedJson& document) {
  rapidjson::Document schema;
  schema.Parse(kSchemaText);
  const rapidjson::SchemaDocument compiled(schema);
  rapidjson::SchemaValidator validator(compiled);
  const std::string text = document.dump();
  rapidjson::StringStream stream(text.c_str());
  rapidjson::Reader().Parse(stream, validator);
  if (validator.IsValid()) return;

  // It stops at the first error, which it files under the keyword, and wraps once for each key that
  // a pattern matched on the way.
  auto error = validator.GetError().MemberBegin();
  while (error->name == "patternProperties") error = error->value["errors"][0].MemberBegin();
  const Part part = Follow(document, error->value["instanceRef"]);
  const OrderedJson rules = OrderedJson::parse(kSchemaText);
  Refuse(part.where, Describe(error->name.GetString(), error->value, *part.value,
                              *Follow(rules, error->value["schemaRef"]).value));
}

// The schema cannot say this, since RapidJSON's patterns take a NUL for the end of the text.
void RefuseControlCharacters(const Part& part) {
  const auto check = [&part](const std::string& text) {
    if (std::ranges::none_of(text, [](unsigned char byte) { return byte < ' '; })) return;
    Refuse(part.where,
           Quote(text) + " has a control character; in JSON, a backslash is written twice");
  };
  if (part.value->is_string()) check(*part.value);
  for (size_t i = 0; part.value->is_array() && i < part.value->size(); ++i) {
    RefuseControlCharacters(part.Item(i));
  }
  if (!part.value->is_object()) return;
  for (const auto& [key, member] : part.value->items()) {
    check(key);
    RefuseControlCharacters(part.Member(key));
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
  RefuseControlCharacters({&document});
  Validate(document);
  return document;
}

}  // namespace bridgefuzz
