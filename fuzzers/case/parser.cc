#include "fuzzers/case/parser.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fuzzers/case/action_syntax.h"
#include "fuzzers/case/catalog.h"
#include "fuzzers/case/group_syntax.h"
#include "fuzzers/case/groups.h"
#include "fuzzers/case/line_reader.h"
#include "fuzzers/case/repeats.h"
#include "fuzzers/case/words.h"

namespace bridgefuzz {
namespace {

// What starts a line that is no operation.
enum class Header : uint8_t {
  kBridge,
  kMode,
  kOption,
  kEngine,
  kSanitizer,
  kStrict,
  kVersion,
  kTogether,
  kSchedule,
  kRepeat,
  kEnd
};
constexpr auto kHeaders =
    std::to_array<std::string_view>({"bridge", "mode", "option", "engine", "sanitizer", "strict",
                                     "bridgefuzz", "together", "schedule", "repeat", "end"});

constexpr auto kOptionKeywords = [] {
  std::array<std::string_view, kOptions.size()> keywords;
  std::ranges::transform(kOptions, keywords.begin(), &OptionSpec::keyword);
  return keywords;
}();

ParseResult RefuseFile(std::string_view file, std::string message) {
  return {std::nullopt, {.file = std::string(file), .message = std::move(message)}};
}

std::string Describe(NameKindSet kinds) {
  std::vector<std::string_view> nouns;
  for (size_t i = 0; i < kNameKinds.size(); ++i) {
    if (kinds.Has(static_cast<NameKind>(i))) nouns.push_back(kNameKinds[i].noun);
  }
  return fmt::format("{}", fmt::join(nouns, " or "));
}

// Each Parse method returns false once it has recorded an error.
class Parser {
 public:
  explicit Parser(std::string_view text) : reader_(text) {}

  ParseResult Run(Strictness strictness, std::string_view file) && {
    bool good = ParseVersion();
    while (good && reader_.Advance()) good = ParseLine();
    if (good && Accept(groups_.Finish()) &&
        (strictness == Strictness::kLenient || CheckCreations())) {
      TidyGroups(case_);
      TidyRepeats(case_);
      if (CheckExpandedSize()) return {std::move(case_), {}};
    }
    error_.file = file;
    return {std::nullopt, std::move(error_)};
  }

 private:
  // What the mentions so far say of the name with the same index.
  struct NameUse {
    NameKindSet kinds;
    bool created = false;
    int first_line = 0;
    int first_column = 0;
  };

  bool Fail(std::string_view word, std::string message) {
    return FailAt(reader_.line(), reader_.ColumnOf(word), std::move(message));
  }

  bool FailAt(int line, int column, std::string message) {
    error_ = {.file = {}, .line = line, .column = column, .message = std::move(message)};
    return false;
  }

  bool Accept(std::optional<ParseError> error) {
    if (!error) return true;
    error_ = *std::move(error);
    return false;
  }

  bool ExpectEnd(size_t index) {
    const std::string_view word = reader_.WordAt(index);
    return word.empty() || Fail(word, "unexpected " + Quote(word) + " at the end of the line");
  }

  bool ParseVersion() {
    constexpr std::string_view kAdvice = "a case starts with the line 'bridgefuzz 1'";
    static_assert(kFormatVersion == 1);
    if (!reader_.Advance()) return FailAt(1, 1, fmt::format("the case is empty; {}", kAdvice));
    const std::string_view keyword = reader_.WordAt(0);
    if (FindWord<Header>(keyword, kHeaders) != Header::kVersion) {
      return Fail(keyword, fmt::format("unexpected {}; {}", Quote(keyword), kAdvice));
    }
    const std::string_view word = reader_.WordAt(1);
    const int32_t version = ParseNumber(word).value_or(0);
    if (version > kFormatVersion) {
      return Fail(word, fmt::format("the case has format {}, but this bridgefuzz reads format {}; "
                                    "use a newer bridgefuzz",
                                    version, kFormatVersion));
    }
    if (version < 1) return Fail(word, fmt::format("expected a format version; {}", kAdvice));
    return ExpectEnd(2);
  }

  bool ParseLine() {
    const std::string_view first = reader_.WordAt(0);
    const std::string_view thread_word = first.substr(0, first.find('@'));
    if (const auto thread = FindWord<Thread>(thread_word, kThreadNames)) {
      return ParseOperation(*thread, first.substr(thread_word.size()));
    }
    if (const auto header = FindWord<Header>(first, kHeaders)) return ParseHeader(*header);
    return Fail(first, ExplainFirstWord(thread_word));
  }

  static std::string ExplainFirstWord(std::string_view word) {
    for (const OperationSpec& spec : AllOperations()) {
      if (EqualsIgnoringCase(word, spec.keyword)) {
        return fmt::format("a line starts with its thread, as in 'main {}'", Usage(spec));
      }
    }
    std::string advice = SuggestNearest(word, kHeaders);
    if (!advice.empty()) return "unknown word " + Quote(word) + advice;
    return "unknown thread " + Quote(word) + Suggest(word, kThreadNames);
  }

  bool ParseHeader(Header header) {
    if (header == Header::kTogether) return Accept(groups_.Open()) && ExpectEnd(1);
    if (header == Header::kSchedule) return Accept(groups_.ReadSchedule());
    if (header == Header::kRepeat) return Accept(groups_.OpenRepeat()) && ExpectEnd(2);
    if (header == Header::kEnd) return Accept(groups_.Close()) && ExpectEnd(1);
    const std::string_view keyword = reader_.WordAt(0);
    const std::string_view value = reader_.WordAt(1);
    if (header == Header::kVersion || (header == Header::kEngine && !case_.engine.empty()) ||
        (header == Header::kBridge && !case_.bridge.empty()) ||
        (header == Header::kSanitizer && !case_.sanitizer.empty())) {
      return Fail(keyword, "a case has only one " + Quote(keyword) + " line");
    }
    if (header == Header::kStrict) {
      case_.strict = true;
      return ExpectEnd(1);
    }
    if (value.empty()) return Fail(value, "expected a value after " + Quote(keyword));
    if (header == Header::kBridge) return ParseBridge(value) && ExpectEnd(2);
    if (header == Header::kEngine) return ParseEngine(value) && ExpectEnd(2);
    if (header == Header::kSanitizer) return ParseSanitizer(value) && ExpectEnd(2);
    return ParseList(header == Header::kMode ? &Parser::ParseModeName : &Parser::ParseOption);
  }

  // Commas separate items too, as they do on the command line.
  bool ParseList(bool (Parser::*parse_item)(std::string_view)) {
    for (std::string_view rest : reader_.words().subspan(1)) {
      while (!rest.empty()) {
        const std::string_view item = rest.substr(0, rest.find(','));
        if (!item.empty() && !(this->*parse_item)(item)) return false;
        rest.remove_prefix(std::min(item.size() + 1, rest.size()));
      }
    }
    return true;
  }

  bool ParseModeName(std::string_view word) {
    const std::optional<Mode> mode = ParseMode(word);
    if (!mode) return Fail(word, UnknownModeMessage(word));
    if (std::ranges::count(case_.modes, *mode) == 0) case_.modes.push_back(*mode);
    return true;
  }

  bool ParseOption(std::string_view word) {
    const auto option = FindWord<Option>(word, kOptionKeywords);
    if (!option)
      return Fail(word, "unknown option " + Quote(word) + Suggest(word, kOptionKeywords));
    case_.options.Add(*option);
    return true;
  }

  bool ParseBridge(std::string_view word) {
    if (!IsBridgeName(word)) {
      return Fail(word,
                  Quote(word) + " is not a bridge's name, such as node-gtk or node-gtk@4.1.1");
    }
    case_.bridge = word;
    return true;
  }

  bool ParseEngine(std::string_view word) {
    if (!std::ranges::all_of(word, [](char letter) { return letter > ' ' && letter <= '~'; })) {
      return Fail(word, Quote(word) + " is not an engine's name, which is printable ASCII");
    }
    case_.engine = word;
    return true;
  }

  bool ParseSanitizer(std::string_view word) {
    const auto index = FindWord<size_t>(word, kSanitizerNames);
    if (!index) {
      return Fail(word, "unknown sanitizer " + Quote(word) + Suggest(word, kSanitizerNames));
    }
    case_.sanitizer = kSanitizerNames[*index];
    return true;
  }

  // `address` is "@name", or empty.
  bool ParseOperation(Thread thread, std::string_view address) {
    const std::string_view first = reader_.WordAt(0);
    if (case_.operations.size() == kMaxOperations) {
      return Fail(first, fmt::format("a case has at most {} operations", kMaxOperations));
    }
    Operation operation;
    operation.thread = thread;
    operation.line = reader_.line();
    if (!ParseAddress(address, operation) || !ParseAction(1, operation)) return false;

    const OperationSpec& spec = operation.spec();
    if (!spec.threads.Has(thread)) {
      return Fail(first, fmt::format("'{}' cannot run on {}; use {}", spec.keyword,
                                     ThreadName(thread), ThreadName(spec.threads.First())));
    }
    if (operation.runtime && !spec.traits.Has(Trait::kAddressable)) {
      return Fail(address, fmt::format("'{}' cannot be addressed to a runtime", spec.keyword));
    }
    if (operation.Nests()) {
      const size_t start = 1 + spec.Arguments().size() + (operation.Running() != 0 ? 1 : 0);
      Action& nested = operation.nested.emplace();
      if (!ParseAction(start, nested)) return false;
      if (!nested.spec().traits.Has(Trait::kNestable)) {
        return Fail(reader_.WordAt(start),
                    fmt::format("'{}' cannot run '{}'", spec.keyword, nested.spec().keyword));
      }
      if (nested.Nests())
        return Fail(reader_.WordAt(start), "a nested operation cannot be running another");
    }
    if (!Accept(groups_.Admit(operation))) return false;
    case_.operations.push_back(operation);
    return true;
  }

  bool ParseAddress(std::string_view address, Operation& operation) {
    const bool in_worker = operation.thread == Thread::kWorker;
    if (address.empty()) {
      return !in_worker || Fail(reader_.WordAt(0), "say which worker, as in 'worker@w'");
    }
    const std::string_view name = address.substr(1);
    if (!IsValidName(name)) return Fail(name, InvalidNameMessage(name));
    return ParseName(name, {in_worker ? NameKind::kWorker : NameKind::kRuntime}, false,
                     operation.runtime.emplace());
  }

  bool ParseAction(size_t start, Action& action) {
    const std::span<const std::string_view> words = reader_.words().subspan(start);
    const std::optional<Action> matched = MatchAction(words);
    if (!matched) {
      Mismatch mismatch = ExplainMismatch(words);
      return Fail(reader_.WordAt(start + mismatch.word), std::move(mismatch.message));
    }
    action = *matched;
    const auto& arguments = action.spec().arguments;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].IsName() &&
          !ParseName(words[i + 1], arguments[i].name_kinds,
                     arguments[i].kind == ArgumentKind::kNewName, action.arguments[i])) {
        return false;
      }
      if (arguments[i].kind == ArgumentKind::kOperands) return ParseOperands(start + i + 1, action);
    }
    return true;
  }

  bool ParseOperands(size_t start, Action& action) {
    const size_t count = action.opcode == Opcode::kScript
                             ? TheCatalog().scripts[action.arguments[0]].parameters.size()
                             : std::ranges::count(reader_.WordAt(start - 1), ':');
    for (size_t i = 0; i < count; ++i) {
      const std::string_view word = reader_.WordAt(start + i);
      if (word.empty()) {
        return Fail(word, fmt::format("missing argument; {} takes {}",
                                      Quote(reader_.WordAt(start - 1)), count));
      }
      std::string_view name;
      const std::optional<Operand> operand = ParseOperand(word, name);
      if (!operand) return Fail(word, InvalidOperandMessage(word));
      action.operands[i] = *operand;
      if (operand->is_named && !ParseName(name, kObjectKinds, false, action.operands[i].value))
        return false;
    }
    return ExpectEnd(start + count);
  }

  bool ParseName(std::string_view word, NameKindSet kinds, bool creates, NameId& id) {
    const auto [entry, is_new] = ids_.try_emplace(word, static_cast<NameId>(uses_.size()));
    id = entry->second;
    if (is_new) {
      if (uses_.size() == kMaxNames) {
        return Fail(word, fmt::format("a case names at most {} objects", kMaxNames));
      }
      uses_.push_back({kinds, false, reader_.line(), reader_.ColumnOf(word)});
      case_.names.push_back({std::string(word)});
    }
    NameUse& use = uses_[id];
    if ((use.kinds & kinds).empty()) {
      return Fail(word,
                  fmt::format("{} stands for {} since line {}, but {} is needed here", Quote(word),
                              Describe(use.kinds), use.first_line, Describe(kinds)));
    }
    use.kinds = use.kinds & kinds;
    use.created = use.created || creates;
    case_.names[id].kind = use.kinds.First();
    return true;
  }

  bool CheckCreations() {
    const auto orphan = std::ranges::find(uses_, false, &NameUse::created);
    if (orphan == uses_.end()) return true;
    std::vector<std::string_view> created;
    for (size_t i = 0; i < uses_.size(); ++i) {
      if (uses_[i].created) created.push_back(case_.names[i].text);
    }
    const std::string& name = case_.names[orphan - uses_.begin()].text;
    return FailAt(orphan->first_line, orphan->first_column,
                  "nothing creates " + Quote(name) + SuggestNearest(name, created));
  }

  bool CheckExpandedSize() {
    if (case_.rounds.empty()) return true;
    const std::vector<int32_t> runs = CountRuns(case_);
    size_t total = 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      total += runs[i];
      if (total <= kMaxExpandedOperations) continue;
      return FailAt(case_.operations[i].line, 1,
                    fmt::format("a case runs at most {} operations, with its repeats",
                                kMaxExpandedOperations));
    }
    return true;
  }

  LineReader reader_;
  Case case_;
  GroupSyntax groups_{reader_, case_};
  std::vector<NameUse> uses_;
  std::unordered_map<std::string_view, NameId> ids_;
  ParseError error_;
};

}  // namespace

std::string ParseError::ToString() const {
  if (line == 0) return fmt::format("{}: {}", file, message);
  return fmt::format("{}:{}:{}: {}", file, line, column, message);
}

ParseResult ParseCase(std::string_view text, Strictness strictness, std::string_view file) {
  if (text.size() > kMaxCaseBytes) {
    return RefuseFile(file, fmt::format("a case is at most {} MiB", kMaxCaseBytes >> 20U));
  }
  if (text.find('\0') != std::string_view::npos) {
    return RefuseFile(file, "it has NUL bytes, so it is UTF-16 or not text; save it as UTF-8");
  }
  return Parser(text).Run(strictness, file);
}

ParseResult ReadCase(const std::filesystem::path& path, Strictness strictness) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  // One byte past the limit shows that the file is too long, even if it is a pipe.
  constexpr size_t kCapacity = kMaxCaseBytes + 1;
  const auto buffer = std::make_unique_for_overwrite<std::array<char, kCapacity>>();
  const size_t size = file ? std::fread(buffer->data(), 1, kCapacity, file.get()) : 0;
  if (!file || std::ferror(file.get()) != 0) {
    return RefuseFile(path.native(), "cannot read it: " + std::generic_category().message(errno));
  }
  return ParseCase({buffer->data(), size}, strictness, path.native());
}

}  // namespace bridgefuzz
