#include "supervisor/triage/code_map.h"

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "reports/native_stacks.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

constexpr size_t kMaxSourceBytes = 160;

// All the lines at each offset, as the debug information has them.
std::vector<std::vector<CodeLine>> Symbolize(const std::string& module,
                                             const std::set<uint64_t>& offsets) {
  Launch launch{
      {Tool("llvm-symbolizer"), "--output-style=JSON", "--no-debuginfod", "--obj=" + module}};
  for (const uint64_t offset : offsets) launch.arguments.push_back(std::to_string(offset));
  std::vector<std::vector<CodeLine>> found;
  for (const nlohmann::json& answer : nlohmann::json::parse(OutputOf(launch))) {
    std::vector<CodeLine>& lines = found.emplace_back();
    for (const nlohmann::json& symbol : answer.value("Symbol", nlohmann::json::array())) {
      lines.push_back({symbol.at("FunctionName"), symbol.at("FileName"), symbol.at("Line")});
    }
  }
  return found;
}

// A binary does not change while a command runs, and a finding is compiled several times.
std::map<CodeAddress, std::vector<CodeLine>> Symbolize(std::span<const CodeAddress> addresses) {
  static std::mutex mutex;
  static std::map<CodeAddress, std::vector<CodeLine>> known;
  const std::scoped_lock lock(mutex);
  std::map<std::string, std::set<uint64_t>> unknown;
  for (const CodeAddress& address : addresses) {
    if (!known.contains(address)) unknown[address.module].insert(address.offset);
  }
  for (const auto& [module, offsets] : unknown) {
    // The libraries of macOS are in no file.
    if (!std::filesystem::exists(module)) continue;
    const std::vector<std::vector<CodeLine>> lines = Symbolize(module, offsets);
    for (size_t i = 0; const uint64_t offset : offsets) known[{module, offset}] = lines.at(i++);
  }
  std::map<CodeAddress, std::vector<CodeLine>> found;
  for (const CodeAddress& address : addresses) found[address] = known[address];
  return found;
}

}  // namespace

CodeMap::CodeMap(Session& session, const Variant& variant)
    : session_(session),
      variant_(variant),
      reader_(variant, session.binaries().LaunchOf(variant, kReplayBinary, {})) {}

std::map<CodeAddress, std::vector<CodeLine>> CodeMap::LinesAt(
    std::span<const CodeAddress> addresses) const {
  const OwnCode code = own_code();
  std::map<CodeAddress, std::vector<CodeLine>> found = Symbolize(addresses);
  for (auto& [address, lines] : found) {
    for (const CodeLine& line : std::exchange(lines, {})) {
      std::optional<CodeLine> own = OwnLine(line, code);
      if (own) lines.push_back({reader_.Title(own->function), own->file, own->line});
    }
  }
  return found;
}

void CodeMap::NameCallers(std::vector<Step>& timeline, const std::string& object) const {
  std::vector<LedgerEntry*> entries;
  std::set<CodeAddress> addresses;
  for (Step& step : timeline) {
    for (LedgerEntry& entry : step.ledger) {
      if (!object.empty() && entry.object != object) continue;
      entries.push_back(&entry);
      addresses.insert(entry.callers.begin(), entry.callers.end());
    }
  }
  TryToExplain(session_, [&] {
    const auto lines = LinesAt(std::vector(addresses.begin(), addresses.end()));
    for (LedgerEntry* entry : entries) {
      for (const CodeAddress& caller : std::exchange(entry->callers, {})) {
        std::ranges::copy(lines.at(caller), std::back_inserter(entry->native_stack));
      }
    }
  });
}

std::string CodeMap::SourceOf(const CodeLine& line) const {
  const OwnCode code = own_code();
  const bool is_ours = !variant_.engine.empty() && !IsProjects(line, code);
  const std::filesystem::path file =
      is_ours ? session_.binaries().SourceOf(variant_, line.file) : code.project_root / line.file;
  if (access(file.c_str(), R_OK) != 0 || !std::filesystem::is_regular_file(file)) return {};
  const std::string text = ReadFile(file);
  const std::vector<std::string_view> lines = Lines(text);
  if (line.line < 1 || std::cmp_greater(line.line, lines.size())) return {};
  return std::string(Trim(lines[line.line - 1]).substr(0, kMaxSourceBytes));
}

void TryToExplain(Session& session, const std::function<void()>& explain) {
  try {
    explain();
  } catch (const std::exception& error) {
    if (Interrupted()) return;  // Whatever starts a process next ends the run.
    session.AddWarning(std::string("a finding lacks stacks or suspects: ") + error.what());
  }
}

}  // namespace bridgefuzz
