#include "reports/method_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "reports/log_text.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kBlockSuffix = "_block_invoke";
constexpr std::string_view kDigits = "0123456789";

// The dot is for `.cxx_destruct`, and for the number that tells a method's blocks apart.
bool IsSymbolLetter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter == '.' ||
         letter >= 0x80;
}

// Empty unless `name` is a method's.
std::string SymbolOf(std::string_view name) {
  if (!name.ends_with(']') || std::ranges::count(name, ' ') != 1) return {};
  const std::string_view owner = Before(name.substr(2), {" "});
  const std::string_view selector = Before(*After(name, " "), {"]"});
  return fmt::format("_{}_{}_{}_{}", name[0] == '-' ? 'i' : 'c', Before(owner, {"("}),
                     Before(After(owner, "(").value_or(""), {")"}),
                     ReplaceAll(std::string(selector), ":", "_"));
}

// Takes no class or category to have an underscore, and no selector, except at its start.
std::optional<std::string> GuessMethod(std::string_view symbol) {
  const std::string_view cls = Before(symbol.substr(3), {"_"});
  const std::string_view rest = After(symbol.substr(3), "_").value_or("");
  const std::string_view category = Before(rest, {"_"});
  std::string selector(After(rest, "_").value_or(""));
  const size_t first_letter = selector.find_first_not_of('_');
  if (cls.empty() || std::isupper(static_cast<unsigned char>(cls[0])) == 0 ||
      first_letter == std::string::npos) {
    return std::nullopt;
  }
  if (selector.ends_with('_'))
    std::replace(&selector[first_letter], &selector.back() + 1, '_', ':');
  return fmt::format("{}[{}{} {}]", symbol[1] == 'i' ? '-' : '+', cls,
                     category.empty() ? "" : fmt::format("({})", category), selector);
}

// The length of the word at the start of `text`. That of a block on macOS has brackets and a space
// in it: "__9-[A run]_block_invoke".
size_t WordLength(std::string_view text) {
  const auto end_of_word = [text](size_t from) -> size_t {
    return std::find_if_not(text.begin() + from, text.end(), IsSymbolLetter) - text.begin();
  };
  size_t end = end_of_word(0);
  const std::string_view rest = text.substr(end);
  if (text.starts_with("__") && (rest.starts_with("-[") || rest.starts_with("+["))) {
    const size_t bracket = text.find_first_of("]\n", end);
    if (bracket != std::string_view::npos && text.substr(bracket + 1).starts_with(kBlockSuffix)) {
      end = end_of_word(bracket + 1);
    }
  }
  while (end > 1 && text[end - 1] == '.') --end;
  return end;
}

}  // namespace

// Each name is a string of its own in the section .debug_str.
MethodNames::MethodNames(std::string_view library) {
  using std::string_view_literals::operator""sv;
  for (const std::string_view start : {"\0-["sv, "\0+["sv}) {
    for (size_t at = 0; (at = library.find(start, at)) != std::string_view::npos;) {
      const std::string_view name = Before(library.substr(++at), {"\0"sv});
      if (const std::string symbol = SymbolOf(name); !symbol.empty()) by_symbol_[symbol] = name;
    }
  }
}

std::optional<std::string> MethodNames::MethodOf(std::string_view symbol) const {
  if (symbol.starts_with("-[") || symbol.starts_with("+[")) return std::string(symbol);
  if (!symbol.starts_with("_i_") && !symbol.starts_with("_c_")) return std::nullopt;
  const auto known = by_symbol_.find(symbol);
  return known != by_symbol_.end() ? known->second : GuessMethod(symbol);
}

// A block's symbol is two underscores, for a method the length of its symbol, and then that symbol.
std::optional<std::string> MethodNames::NameOf(std::string_view symbol) const {
  const size_t suffix = symbol.rfind(kBlockSuffix);
  if (!symbol.starts_with("__") || suffix == std::string_view::npos || suffix <= 2) {
    return MethodOf(symbol);
  }
  const std::string_view outer = symbol.substr(2, suffix - 2);
  const size_t digits = std::min(outer.find_first_not_of(kDigits), outer.size());
  return "a block in " + MethodOf(outer.substr(digits)).value_or(std::string(outer));
}

std::string MethodNames::Apply(std::string_view text) const {
  std::string named;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, std::max<size_t>(WordLength(text), 1));
    const bool in_path = named.ends_with('/');
    const std::optional<std::string> name =
        word.starts_with('_') && !in_path ? NameOf(word) : std::nullopt;
    named += name ? std::string_view(*name) : word;
    text.remove_prefix(word.size());
  }
  return named;
}

}  // namespace bridgefuzz
