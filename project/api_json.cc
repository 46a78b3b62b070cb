#include "project/api_json.h"

#include <boost/pfr/core_name.hpp>
#include <cereal/archives/json.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <type_traits>

namespace bridgefuzz::api {

// cereal finds this for each struct of api.h.
template <typename Archive, typename Record>
  requires std::is_aggregate_v<Record>
void serialize(Archive& archive, Record& record) {
  boost::pfr::for_each_field_with_name(record, [&](std::string_view name, auto& field) {
    archive(cereal::make_nvp(std::string(name), field));
  });
}

std::string ToJson(const Api& api) {
  std::ostringstream stream;
  using Archive = cereal::JSONOutputArchive;
  Archive(stream, Archive::Options::NoIndent())(cereal::make_nvp("api", api));
  return stream.str();
}

Api FromJson(const std::string& json) {
  std::istringstream stream(json);
  Api api;
  cereal::JSONInputArchive{stream}(api);
  return api;
}

}  // namespace bridgefuzz::api
