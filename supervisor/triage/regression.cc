#include "supervisor/triage/regression.h"

#include <fmt/format.h>

#include <set>

#include "base/console.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/text.h"
#include "fuzzers/case/printer.h"
#include "fuzzers/case/words.h"
#include "supervisor/project_file.h"
#include "supervisor/session/case_files.h"
#include "supervisor/session/replayer.h"
#include "supervisor/workspace.h"

namespace bridgefuzz {
namespace {

namespace fs = std::filesystem;

// A case file, a finding's folder, or the ID of a finding of the latest run.
fs::path FindCase(const std::string& operand) {
  const fs::path latest = OutFolder() / "latest" / "findings" / operand;
  fs::path path = !fs::exists(operand) && fs::exists(latest) ? latest : fs::path(operand);
  if (!fs::is_directory(path)) return path;
  if (fs::exists(path / "earlier")) {
    throw InputError(operand +
                     " may need its earlier cases, but a regression is one case; "
                     "put their lines into one file, and give that");
  }
  return path / "shrunk.case";
}

fs::path Destination(const Options& options, const Case& regression) {
  if (!options.output.empty()) {
    if (!options.name.empty()) throw InputError("give either --name or -o");
    CheckOutputFile(options.output);
    return fs::absolute(options.output);
  }
  if (options.name.find('/') != std::string::npos || options.name.starts_with('.')) {
    throw InputError(
        fmt::format("--name: {} is not a plain name; -o takes a path", Quote(options.name)));
  }
  std::string name =
      options.name.empty() ? Fingerprint(PrintCase(regression)).substr(0, 8) : options.name;
  if (!name.ends_with(".case")) name += ".case";
  return RegressionFolder() / name;
}

}  // namespace

int SaveRegression(const Options& options) {
  const CaseFile file = LoadCase(FindCase(options.operands[0]));
  const fs::path destination = Destination(options, file.parsed);
  if (fs::exists(destination)) throw InputError(Shorten(destination).string() + " exists already");
  Session session(options, "regress", Session::Purpose::kCheck);

  // It will run on every engine and under each sanitizer, in the modes where it was found.
  Case regression = file.parsed;
  regression.engine = regression.sanitizer = "";
  regression.strict = false;
  if (!options.modes.empty()) regression.modes = options.modes;
  Defaults defaults{.engine = "all", .bridge = regression.bridge};
  std::erase(regression.modes, Mode::kOnly);
  if (!regression.modes.empty()) defaults.modes = regression.modes;

  std::set<size_t> skipped;
  std::optional<Failure> failure;
  for (const Configuration& configuration : Select(options, defaults)) {
    const Attempt attempt =
        Replayer(session, configuration.variant).RunAlone({{configuration.Pin(regression)}});
    if (attempt.failure) failure = attempt.failure;
    for (const SkippedLine& line : attempt.skipped) skipped.insert(line.operation);
  }
  // A line that is skipped now may be the one that runs once the bug is back, so it has to stay.
  regression.strict = skipped.empty();
  std::string text;
  for (const std::string& remark : file.remarks) text += remark + "\n";
  WriteFile(destination, text + PrintCase(regression));

  Print("wrote " + Shorten(destination).string());
  for (const size_t operation : skipped) {
    Note(
        fmt::format("warning: `{}` is skipped, so the case cannot be `strict`, and will not notice "
                    "if it starts to skip more",
                    PrintOperation(regression, regression.operations[operation])));
  }
  if (failure) {
    const char* suite = CurrentProject().exists() ? "gate" : "test";
    Print(fmt::format("`{}` will fail until this is fixed: {}: {}",
                      regression.bridge.empty() ? suite : "gate --bridge " + regression.bridge,
                      failure->check, failure->title));
  }
  return 0;
}

}  // namespace bridgefuzz
