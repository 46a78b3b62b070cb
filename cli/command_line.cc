#include "cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <thread>

#include "base/console.h"
#include "base/errors.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"
#include "cli/command.h"
#include "fuzzers/case/words.h"
#include "fuzzers/explorer/sequences.h"
#include "supervisor/project_file.h"
#include "supervisor/session/earlier_results.h"
#include "supervisor/session/sanitizer_options.h"
#include "supervisor/values.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

using Text = const std::string&;

struct Flag {
  std::string_view name;
  std::string_view value;  // Empty for a switch. With `...` at its end, several words.
  std::string_view help;
  void (*store)(Options& options, Text value);
};

template <typename T>
void AddEach(std::vector<T>& items, const std::vector<T>& more) {
  for (const T& item : more) AddOnce(items, item);
}

constexpr uint64_t kAnyNumber = std::numeric_limits<uint64_t>::max();

constexpr auto kFlags = std::to_array<Flag>({
    {"--config", "FILE", "The project file; by default ./bridgefuzz.json, if it exists",
     [](Options& options, Text value) { options.config = value; }},
    {"--bridge", "NAME[@VERSION|@FOLDER]",
     "builtin (the default), a built-in adapter such as node-gtk, or a project's own",
     [](Options& options, Text value) { options.bridge = value; }},
    {"--bridge?", "", "Write an adapter for an outside bridge, to fill in",
     [](Options& options, Text) { options.new_bridge = true; }},
    {"--from", "PATH...", "Make the project from these sources and headers, or folders of them",
     [](Options& options, Text value) { AddOnce(options.from, value); }},
    {"--ci", "", "Write a nightly GitHub workflow and a .gitignore; an existing project is kept",
     [](Options& options, Text) { options.ci = true; }},
    {"--source", "URL[#COMMIT]|ARCHIVE",
     "Where that workflow gets bridgefuzz; by default this checkout's remote and commit",
     [](Options& options, Text value) { options.source = value; }},
    {"--mode", "M[,M...]", "resurrecting, rooted[/all], canary[/all], or all",
     [](Options& options, Text value) { AddEach(options.modes, ParseModes(value)); }},
    {"--sanitizer", "S[,S...]", "asan (with UBSan and LSan), tsan or none",
     [](Options& options, Text value) {
       for (Text word : ParseList(value)) {
         AddOnce(options.sanitizers, ParseChoice(word, "sanitizer", kSanitizerNames));
       }
     }},
    {"--engine", "NAME",
     "10, 14, a project's own, or all; by default the newest V8 that has the mode",
     [](Options& options, Text value) { options.engine = value; }},
    {"--target", "T[,T...]", "Only these fuzz targets; `operations` lists them",
     [](Options& options, Text value) { AddEach(options.targets, ParseList(Lowercase(value))); }},
    {"--fault", "NAME|FILE.patch", "Plant a bug in a scratch copy of the runtime; may be repeated",
     [](Options& options, Text value) { AddOnce(options.faults, value); }},
    {"--no-build", "", "Use the binaries as they are, and fail if one is missing",
     [](Options& options, Text) { options.no_build = true; }},
    {"--jobs", "N", "Workers at once; by default one for each core",
     [](Options& options, Text value) { options.jobs = ParseNumber(value, 1, 512); }},
    {"--time", "TIME", "How long, such as 90s, 10m or 1h30m",
     [](Options& options, Text value) { options.seconds = ParseSeconds(value); }},
    {"--runs", "N", "Stop after N cases, in place of --time",
     [](Options& options, Text value) { options.runs = ParseNumber(value, 1, kAnyNumber >> 16); }},
    {"--seed", "N",
     "For the mutator or the scenarios; by default random, and recorded in the report",
     [](Options& options, Text value) { options.seed = ParseNumber(value, 0, kAnyNumber); }},
    {"--shard", "I/N", "Be part I, from 1, of a campaign that `merge` puts together",
     [](Options& options, Text value) { options.shard = ParseShard(value); }},
    {"--corpus", "DIR", "The working corpus; by default out/corpus",
     [](Options& options, Text value) { options.corpus = value; }},
    {"--carried", "", "The corpus comes from an earlier run: warn if it was lost",
     [](Options& options, Text) { options.carried = true; }},
    {"--no-seeds", "", "Leave out the cases of corpora/",
     [](Options& options, Text) { options.no_seeds = true; }},
    {"--keep-going", "", "Carry on after a finding",
     [](Options& options, Text) { options.keep_going = true; }},
    {"--depth", "N", "Explore sequences of up to N operations; by default 4",
     [](Options& options, Text value) { options.depth = ParseNumber(value, 0, kMaxDepth); }},
    {"--threads", "N", "Background queues in a stress scenario; by default 4",
     [](Options& options, Text value) { options.threads = ParseNumber(value, 1, 64); }},
    {"--objects", "N", "Objects in each round, in place of the scenario's own number",
     [](Options& options, Text value) { options.objects = ParseNumber(value, 16, 10'000'000); }},
    {"--out", "DIR", "The folder for the results",
     [](Options& options, Text value) { options.out = value; }},
    {"--summary", "FILE", "Also append summary.md to this file",
     [](Options& options, Text value) { options.summary = value; }},
    {"--known", "FILE", "Accepted findings; by default known-findings.txt",
     [](Options& options, Text value) { options.known = value; }},
    {"--baseline", "DIR", "Earlier results: mark findings as new, seen before or gone",
     [](Options& options, Text value) { options.baseline = value; }},
    {"--carry", "DIR", "The baseline, if it exists; these results then take its place",
     [](Options& options, Text value) { options.carry = value; }},
    {"--repeat", "N", "Run each case N times, each in a fresh process",
     [](Options& options, Text value) { options.repeat = ParseNumber(value, 1, 1'000'000); }},
    {"--trials", "N", "How many times to measure each; by default 3 for a fault, and 15 for a row",
     [](Options& options, Text value) { options.trials = ParseNumber(value, 1, 1'000); }},
    {"--blind", "", "Only generate cases, with no feedback and no mutation",
     [](Options& options, Text) { options.blind = true; }},
    {"--edges", "", "Keep only what reaches an edge of the runtime, however often",
     [](Options& options, Text) { options.edges = true; }},
    {"--trace", "", "Show counts and wrappers after each line, and each object's history",
     [](Options& options, Text) { options.trace = true; }},
    {"--debugger", "", "Run the case under gdb or lldb",
     [](Options& options, Text) { options.debugger = true; }},
    {"--after", "DIR", "First run these cases, in the same process",
     [](Options& options, Text value) { options.after = value; }},
    {"-o", "FILE", "The file to write",
     [](Options& options, Text value) { options.output = value; }},
    {"--name", "NAME", "Write NAME.case among the regressions",
     [](Options& options, Text value) { options.name = value; }},
    {"--only", "STAGE[,...]", "Only these stages",
     [](Options& options, Text value) { AddEach(options.only, ParseList(value)); }},
    {"--at-least", "DIR=PERCENT[,...]", "Exit with 1 if fewer of a folder's lines are covered",
     [](Options& options, Text value) { AddEach(options.minimums, ParseList(value)); }},
    {"--self-test", "", "Prove that the sanitizers, the mutator and the checks work here",
     [](Options& options, Text) { options.self_test = true; }},
});

std::vector<std::string> FlagNames(const Command& command) {
  return CLI::detail::split_up(std::string(command.flags) +
                               (command.uses_project ? " --config" : ""));
}

void Declare(std::string name, CLI::App& parser, Options& options) {
  const bool required = name.ends_with('!');
  if (required) name.pop_back();
  const Flag& flag = kFlags.at(std::ranges::find(kFlags, name, &Flag::name) - kFlags.begin());
  const std::string help(flag.help);
  if (flag.value.empty()) {
    parser.add_flag_callback(
        name.substr(0, name.find('?')), [&] { flag.store(options, ""); }, help);
    return;
  }
  const auto store = [&flag, &options](const CLI::results_t& values) {
    try {
      for (Text value : values) {
        if (value.empty() || value.starts_with("--")) throw InputError("the value is missing");
        flag.store(options, value);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", flag.name, error.what()));
    }
    return true;
  };
  parser.add_option(name == "-o" ? "-o,--output" : name, CLI::callback_t(store), help)
      ->type_name(std::string(flag.value))
      ->take_all()
      ->allow_extra_args(flag.value.ends_with("..."))
      ->required(required);
}

void Declare(const Command& command, CLI::App& app, Options& options) {
  CLI::App& parser = *app.add_subcommand(std::string(command.name), std::string(command.summary));
  parser.footer(ReplaceAll("Examples:\n" + std::string(command.examples), "./bridgefuzz ",
                           ShellCommand({Launcher()}) + " "));
  if (command.operands != Operands::kNone) {
    const auto store = [&options](const CLI::results_t& values) {
      options.operands = values;
      return true;
    };
    CLI::Option* operands =
        parser.add_option(std::string(command.operand_name), CLI::callback_t(store))
            ->required(command.operands != Operands::kAny);
    if (command.operands != Operands::kOne) operands->expected(1, -1);
  }
  for (Text name : FlagNames(command)) Declare(name, parser, options);
}

// CLI11 would say only that something is unexpected.
void RefuseMisspellings(const std::vector<Command>& commands, std::span<char*> arguments) {
  if (arguments.empty() || std::string_view(arguments[0]).starts_with('-')) return;
  const auto command = std::ranges::find(commands, arguments[0], &Command::name);
  std::vector<std::string_view> names;
  if (command == commands.end()) {
    for (const Command& known : commands) names.push_back(known.name);
    throw InputError(fmt::format("unknown command {}{}", Quote(arguments[0]),
                                 SuggestNearest(arguments[0], names)));
  }
  const std::vector<std::string> flags = FlagNames(*command);
  names = {"--help"};
  for (const std::string_view flag : flags) {
    names.push_back(flag.starts_with("-o") ? "--output" : flag.substr(0, flag.find_first_of("!?")));
  }
  for (std::string_view argument : arguments) {
    if (argument == "--") return;
    argument = argument.substr(0, argument.find('='));
    if (!argument.starts_with("--") || std::ranges::count(names, argument) > 0) continue;
    throw InputError(fmt::format("`{}` has no flag {}{}", command->name, Quote(argument),
                                 SuggestNearest(argument, names)));
  }
}

int Dispatch(int count, char** values) {
  const std::vector<Command> commands = {
#define COMMAND(name) name(),
#include "cli/commands.def"
#undef COMMAND
  };
  Options options;
  options.jobs = std::max(1U, std::thread::hardware_concurrency());

  CLI::App app("Fuzzes the object lifetimes of a V8 <-> Objective-C bridge.", "bridgefuzz");
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->right_column_width(72);
  app.get_formatter()->column_width(28);
  app.get_formatter()->long_option_alignment_ratio(0.2F);
  app.require_subcommand(1);
  app.set_version_flag("--version", DescribeVersion, "Print the commit, and what an archive holds");
  app.footer(
      "Exit codes: 0 clean, 1 findings, 2 bad usage or input, 3 the harness could not do its job.\n"
      "`bridgefuzz COMMAND --help` has flags and examples.");
  for (const Command& command : commands) Declare(command, app, options);
  if (count == 1) {
    std::cerr << app.help();
    return 2;
  }
  RefuseMisspellings(commands, std::span(values, count).subspan(1));
  try {
    app.parse(count, values);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw InputError(std::string(error.what()) + "; --help has examples");
  }
  const std::string name = app.get_subcommands().front()->get_name();
  const Command& command = *std::ranges::find(commands, name, &Command::name);
  if (!command.examines_environment) CheckSanitizerEnvironment();
  const auto run = [&command](const Options& given) {
    if (command.uses_project) OpenProject(given.config);
    return command.run(given);
  };
  if (command.results == Results::kOtherFiles) return run(options);
  return ReplaceEarlierResults(options, name, command.results == Results::kCampaignReports, run);
}

}  // namespace

int RunCommandLine(int count, char** values) {
  CatchInterrupts();
  try {
    // Binaries are pinned there by hard links, which cannot leave a file system.
    if (!IsArchive()) ScratchFolder::SetParent(Root() / "build" / "scratch");
    return Dispatch(count, values);
  } catch (const std::exception& error) {
    Note(fmt::format("bridgefuzz: {}", error.what()));
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 3;
  }
}

}  // namespace bridgefuzz
