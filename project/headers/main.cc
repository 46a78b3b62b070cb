// Usage: read_headers HEADER... -- COMPILER FLAG...
//        read_headers --sign-of-arc SOURCE -- COMPILER FLAG...
// The first prints an api::Api as JSON. The second prints nothing, or three lines: `proof` or
// `hint`, a location and a reason. The compiler is not run. Paths are absolute.

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "project/api_json.h"
#include "project/headers/counting.h"
#include "project/headers/header_set.h"

int main(int count, char** values) try {
  namespace headers = bridgefuzz::headers;
  const std::vector<std::string> arguments(values + 1, values + count);
  const auto separator = std::ranges::find(arguments, "--");
  if (separator == arguments.begin() || arguments.end() - separator < 2) {
    fmt::print(stderr, "usage: read_headers [--sign-of-arc] FILE... -- COMPILER FLAG...\n");
    return 2;
  }
  const std::vector<std::string> files(arguments.begin(), separator);
  const std::vector<std::string> command(separator + 1, arguments.end());
  if (files.front() != "--sign-of-arc") {
    fmt::print("{}\n", bridgefuzz::api::ToJson(headers::ReadHeaderSet(command, files)));
    return 0;
  }
  const headers::SignOfArc sign = headers::FindSignOfArc(command, files.back());
  if (!sign.location.empty())
    fmt::print("{}\n{}\n{}\n", sign.is_proof ? "proof" : "hint", sign.location, sign.reason);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "read_headers: {}\n", error.what());
  return 3;
}
