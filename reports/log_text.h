#ifndef REPORTS_LOG_TEXT_H_
#define REPORTS_LOG_TEXT_H_

// Ways to cut a line of a log.

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace bridgefuzz {

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::optional<std::string_view> After(std::string_view line, std::string_view marker) {
  const size_t position = line.find(marker);
  if (position == std::string_view::npos) return std::nullopt;
  return line.substr(position + marker.size());
}

inline std::string_view Before(std::string_view text,
                               std::initializer_list<std::string_view> ends) {
  for (const std::string_view end : ends) text = text.substr(0, text.find(end));
  return text;
}

}  // namespace bridgefuzz

#endif  // REPORTS_LOG_TEXT_H_
