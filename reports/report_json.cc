#include "reports/report_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/files.h"

namespace bridgefuzz {
namespace {

using Json = nlohmann::json;

constexpr auto kAcceptanceNames = std::to_array<std::string_view>({"open", "known", "expired"});
constexpr auto kNoveltyNames = std::to_array<std::string_view>({"", "new", "seen before"});

// An enumeration that is stored by its name.
template <typename Enum, size_t kCount>
struct Named {
  Enum& value;
  const std::array<std::string_view, kCount>& names;
};

// Each lists a structure's fields once, for both directions.
void Fields(auto& io, Cell& x) {
  io("bridge", x.bridge)("mode", x.mode)("engine", x.engine)("sanitizer", x.sanitizer);
}
void Fields(auto& io, CheckOff& x) { io("bridge", x.bridge)("check", x.check)("reason", x.reason); }
void Fields(auto& io, Environment& x) {
  io("os", x.os)("arch", x.arch)("commit", x.commit)("modified", x.modified);
  io("compiler", x.compiler)("engines", x.engines)("suppressions", x.suppressions);
  io("sanitizer_options", x.sanitizer_options)("project_root", x.project_root);
  io("project_file", x.project_file)("project_commit", x.project_commit);
  io("project_modified", x.project_modified);
}
void Fields(auto& io, Home& x) { io("path", x.path)("role", x.role); }
void Fields(auto& io, Run& x) {
  Fields(io, x.cell);
  io("suite", x.suite)("target", x.target)("executions", x.executions)("seconds", x.seconds);
  io("failures", x.failures)("lines", x.lines)("before_pruning", x.before_pruning);
}
void Fields(auto& io, OperationRuns& x) { io("operation", x.operation)("runs", x.runs); }
void Fields(auto& io, CodeLine& x) { io("function", x.function)("file", x.file)("line", x.line); }
void Fields(auto& io, LedgerEntry& x) {
  io("event", Named{x.kind, LedgerEntry::kKindNames})("object", x.object);
  io("thread", Named{x.thread, kThreadNames})("js_stack", x.js_stack);
  io("native_stack", x.native_stack);
}
void Fields(auto& io, ObjectStatus& x) {
  io("name", x.name)("alive", x.alive)("count", x.count);
  io("wrapper", Named{x.wrapper, ObjectStatus::kWrapperNames});
}
void Fields(auto& io, Step& x) {
  io("operation", x.operation)("thread", Named{x.thread, kThreadNames})("text", x.text);
  io("skipped", x.skipped)("failed", x.failed)("note", x.note)("objects", x.objects);
  io("ledger", x.ledger);
}
void Fields(auto& io, SourceLine& x) { io("file", x.file)("line", x.line); }
void Fields(auto& io, NativeStack& x) { io("heading", x.heading)("frames", x.frames); }
void Fields(auto& io, SuspectLine& x) {
  Fields(io, x.place);
  io("source", x.source)("failing", x.failing)("passing", x.passing)("off_main", x.off_main);
}
void Fields(auto& io, Neighbours& x) { io("failing", x.failing)("passing", x.passing); }
void Fields(auto& io, Finding& x) {
  Fields(io, x.cell);
  io("id", x.id)("check", x.failure.check)("title", x.failure.title);
  io("signature", x.failure.signature)("expected", x.failure.expected)("suite", x.suite);
  io("seen_in", x.seen_in)("hits", x.hits)("attempts", x.attempts)("reproduced", x.reproduced);
  io("case", x.case_file)("operations", x.operations)("earlier_cases", x.earlier_cases);
  io("shrink_seconds", x.shrink_seconds)("arguments", x.arguments)("timeline", x.timeline);
  io("status", Named{x.acceptance, kAcceptanceNames})("reason", x.reason)("expires", x.expires);
  io("baseline", Named{x.novelty, kNoveltyNames})("former_signature", x.failure.former_signature);
  io("source_lines", x.source_lines)("stacks", x.stacks)("suspects", x.suspects);
  io("neighbours", x.neighbours);
}
void Fields(auto& io, GoneFinding& x) { io("id", x.id)("check", x.check)("title", x.title); }
void Fields(auto& io, Series::Sample& x) {
  io("seconds", x.seconds)("edges", x.edges)("transitions", x.transitions);
  io("executions_per_second", x.executions_per_second)("peak_memory", x.peak_memory);
}
void Fields(auto& io, Series& x) { io("name", x.name)("samples", x.samples); }
void Fields(auto& io, Shard& x) { io("index", x.index)("count", x.count); }
void Fields(auto& io, CorpusTally& x) {
  io("entries", x.entries)("loaded", x.loaded)("added", x.added)("set_aside", x.set_aside);
  io("features_waiting", x.features_waiting)("last_minute_cases", x.last_minute_cases);
  io("last_minute_added", x.last_minute_added)("loading_seconds", x.loading_seconds);
  io("admitting_seconds", x.admitting_seconds);
}
void Fields(auto& io, Benchmark::Side& x) { io("nanoseconds", x.nanoseconds)("spread", x.spread); }
void Fields(auto& io, Benchmark& x) {
  Fields(io, x.cell);
  io("name", x.name)("ratio", x.ratio)("target", x.target)("ours", x.ours);
  io("reference", x.reference)("ratios", x.ratios);
}
void Fields(auto& io, FaultScore& x) {
  io("name", x.name)("trials", x.trials)("seconds", x.seconds)("checks", x.checks);
  io("named_by", x.named_by)("explained_seconds", x.explained_seconds);
  // These follow from the rest, so what is read of them is dropped.
  io("found", x.seconds.size())("median_seconds", x.Median())("worst_seconds", x.Worst());
}
void Fields(auto& io, Scoreboard& x) {
  io("blind", x.blind)("seconds_per_trial", x.limit)("faults", x.faults);
}
void Fields(auto& io, Report& x) {
  Fields(io, x.score);
  io("baseline_score", x.baseline_score)("benchmarks", x.benchmarks);
  io("wrapper_bytes", x.wrapper_bytes);
  io("command", x.command)("started", x.started)("environment", x.environment)("seed", x.seed);
  io("shard", x.shard)("planted", x.planted)("corpus", x.corpus)("runs", x.runs);
  io("findings", x.findings)("gone", x.gone)("progress", x.progress)("errors", x.errors);
  io("warnings", x.warnings)("checks_off", x.checks_off)("reproduce_from", x.home);
  io("operation_runs", x.operation_runs);
}

struct Writer {
  Writer& operator()(const char* key, auto&& value) {
    object[key] = Write(value);
    return *this;
  }

  template <typename T>
  static Json Write(T& value) {
    if constexpr (std::is_constructible_v<Json, T>) {
      return value;
    } else {
      Writer writer;
      Fields(writer, value);
      return writer.object;
    }
  }
  template <typename T>
  static Json Write(std::vector<T>& items) {
    Json array = Json::array();
    for (T& item : items) array.push_back(Write(item));
    return array;
  }
  template <typename T>
  static Json Write(std::optional<T>& value) {
    return value ? Write(*value) : Json();
  }
  template <typename Enum, size_t kCount>
  static Json Write(Named<Enum, kCount>& named) {
    return named.names.at(static_cast<size_t>(named.value));
  }

  Json object = Json::object();
};

// A field that is absent keeps its default, so that later versions can add fields.
struct Reader {
  Reader& operator()(const char* key, auto&& value) {
    if (object.contains(key) && !object[key].is_null()) Read(object[key], value);
    return *this;
  }

  template <typename T>
  static void Read(const Json& json, T& value) {
    if constexpr (std::is_constructible_v<Json, T>) {
      json.get_to(value);
    } else {
      Reader reader{json};
      Fields(reader, value);
    }
  }
  template <typename T>
  static void Read(const Json& json, std::vector<T>& items) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) Read(item, items.emplace_back());
  }
  template <typename T>
  static void Read(const Json& json, std::optional<T>& value) {
    Read(json, value.emplace());
  }
  template <typename Enum, size_t kCount>
  static void Read(const Json& json, Named<Enum, kCount>& named) {
    const auto name = std::ranges::find(named.names, json.get<std::string>());
    if (name != named.names.end()) named.value = static_cast<Enum>(name - named.names.begin());
  }

  const Json& object;
};

// A report may come from another machine, and its paths are followed and written to.
bool StaysInItsFolder(const Finding& finding) {
  return !finding.id.empty() &&
         finding.id.find_first_not_of("0123456789abcdef") == std::string::npos &&
         (finding.case_file.empty() ||
          std::filesystem::path(finding.case_file).parent_path() == finding.Folder());
}

// The library copies, compares and prints a value by recursion.
Json ParseShallow(const std::filesystem::path& path) {
  static constexpr int kDeepest = 32;
  return Json::parse(ReadFile(path), [&path](int depth, Json::parse_event_t, Json&) {
    if (depth <= kDeepest) return true;
    throw InputError(
        fmt::format("{} is not a report: it is nested more than {} deep", path.string(), kDeepest));
  });
}

// A report that has lost a part must not pass for a better one.
void CheckVerdict(const Json& json, const Report& report, const std::filesystem::path& path) {
  const auto refuse = [&path](std::string_view why) {
    throw InputError(fmt::format("{} is damaged: {}", path.string(), why));
  };
  for (const char* key : {"findings", "errors", "runs"}) {
    if (!json.contains(key) || !json[key].is_array())
      refuse(fmt::format("it has no list of {}", key));
  }
  const std::string stated = json.at("verdict");
  if (const std::string_view found = VerdictName(report.verdict()); stated != found) {
    refuse(fmt::format("its verdict is '{}', but its contents make it '{}'", stated, found));
  }
}

}  // namespace

std::string RenderJson(const Report& report, const Location& location) {
  Report copy = report;
  Json json = Writer::Write(copy);
  json["format"] = kReportFormat;
  json["verdict"] = VerdictName(report.verdict());
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const Finding& finding = report.findings[i];
    json["findings"][i]["reproduce"] = ReproduceCommand(finding, location);
    json["findings"][i]["flaky"] = finding.flaky();
    json["findings"][i]["log"] = (finding.Folder() / "log.txt").string();
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Report ReadReport(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "report.json";
  Report report;
  try {
    const Json json = ParseShallow(path);
    if (json.at("format") != kReportFormat) {
      throw InputError(fmt::format("{} has format {}, and this version reads {}", path.string(),
                                   json.at("format").dump(), kReportFormat));
    }
    Reader::Read(json, report);
    if (json.at("verdict") == "error" && report.errors.empty()) {
      report.errors.emplace_back("nothing ran");
    }
    CheckVerdict(json, report, path);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{} is not a report: {}", path.string(), error.what()));
  }
  for (Finding& finding : report.findings) {
    if (!StaysInItsFolder(finding)) {
      throw InputError(fmt::format("{} has a finding with a malformed ID or path", path.string()));
    }
    const std::filesystem::path log = folder / finding.Folder() / "log.txt";
    if (std::filesystem::exists(log)) finding.log = ReadFile(log);
  }
  return report;
}

}  // namespace bridgefuzz
