#include "reports/known_findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/errors.h"
#include "base/text.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kSeparators = " \t,;";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::string_view TakeField(std::string_view& line) {
  const std::string_view field = line.substr(0, line.find_first_of(kSeparators));
  line.remove_prefix(std::min(line.find_first_not_of(kSeparators, field.size()), line.size()));
  return Trim(field, "\"");
}

std::optional<std::chrono::year_month_day> ParseDate(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  bool digits = true;
  const auto number = [&](size_t begin, size_t end) {
    unsigned value = 0;
    digits &= std::from_chars(&text[begin], text.data() + end, value).ptr == text.data() + end;
    return value;
  };
  const auto date = std::chrono::year(static_cast<int>(number(0, 4))) /
                    std::chrono::month(number(5, 7)) / std::chrono::day(number(8, 10));
  return digits && date.ok() ? std::optional(date) : std::nullopt;
}

}  // namespace

std::string FormerId(const Failure& failure) {
  if (failure.former_signature.empty() || failure.former_signature == failure.signature) return {};
  return FindingId({failure.check, {}, failure.former_signature, {}});
}

KnownFindings::KnownFindings(std::string_view text, std::string_view file) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{}: it is UTF-16, or not text; save it as UTF-8", file));
  }
  std::string plain(text);
  for (const std::string_view blank : {kByteOrderMark, kNoBreakSpace}) {
    for (size_t at = 0; (at = plain.find(blank, at)) != std::string::npos;) {
      plain.replace(at, blank.size(), " ");
    }
  }

  int number = 0;
  for (std::string_view line : Lines(plain)) {
    ++number;
    line = Trim(line, " \t,;\f\x1a");
    if (line.empty() || line.starts_with('#')) continue;
    const auto refuse = [&](const std::string& problem) {
      return InputError(
          fmt::format("{}:{}: {}; a line reads `ID YYYY-MM-DD reason`", file, number, problem));
    };
    const std::string id = Lowercase(TakeField(line));
    if (id.size() != 8 || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw refuse(Quote(id) + " is not an ID, which has 8 hexadecimal digits");
    }
    const std::string_view date = TakeField(line);
    const auto expires = ParseDate(date);
    if (!expires) throw refuse(Quote(date) + " is not an expiry date");
    if (line.empty()) throw refuse("the reason is missing");
    if (!entries_.emplace(id, Entry{*expires, Printable(line)}).second) {
      throw refuse(id + " is listed twice");
    }
  }
}

void KnownFindings::Apply(Finding& finding, std::chrono::year_month_day today) const {
  auto found = entries_.find(finding.id);
  if (found == entries_.end()) found = entries_.find(FormerId(finding.failure));
  if (found == entries_.end()) {
    finding.acceptance = Acceptance::kNone;
    finding.reason = finding.expires = "";
    return;
  }
  const auto& [expires, reason] = found->second;
  finding.acceptance = today <= expires ? Acceptance::kKnown : Acceptance::kExpired;
  finding.reason = reason;
  finding.expires =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(expires.year()),
                  static_cast<unsigned>(expires.month()), static_cast<unsigned>(expires.day()));
}

}  // namespace bridgefuzz
