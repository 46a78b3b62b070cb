#include <fmt/format.h>

#include <algorithm>

#include "fuzzers/case/parser.h"
#include "supervisor/suites/bridge_probes.h"

namespace bridgefuzz {
namespace {

// Writes one action, after lines that give it something to work on.
class ProbeWriter {
 public:
  explicit ProbeWriter(const Action& action)
      : action_(action),
        kind_(NeedsOf(action, Thread::kMain).Has(Capability::kSubclasses) ? "extended" : "plain") {}

  Case Write(Thread thread) && {
    std::string earlier;
    if (const std::optional<Opcode> follows = action_.spec().follows) earlier = Line({*follows});
    const std::string last = Line(action_);
    const std::string text =
        fmt::format("bridgefuzz 1\n{}{}{} {}\n", preparation_,
                    earlier.empty() ? "" : "main " + earlier + "\n", ThreadName(thread), last);
    return ParseCase(text, Strictness::kStrict).parsed.value();
  }

 private:
  std::string Prepared(const std::string& name, const std::string& lines) {
    if (preparation_.find(lines) == std::string::npos) preparation_ += lines;
    return name;
  }

  std::string Name(NameKindSet kinds, size_t position) {
    if (kinds.Has(NameKind::kObject)) {
      const std::string name = position == 0 ? "a" : "b";
      return Prepared(name, fmt::format("main new {0} {1}\nmain retain {0}\n", name, kind_));
    }
    if (kinds.Has(NameKind::kValue)) return Prepared("v", "main value v function\n");
    if (kinds.Has(NameKind::kView)) return Prepared("s", "main struct s 1\n");
    if (kinds.Has(NameKind::kWorker)) return Prepared("w", "main start-worker w\n");
    return Prepared("f", fmt::format("main foundation f {}\nmain wrap f\n",
                                     action_.opcode == Opcode::kBuffer ? "data" : "array"));
  }

  std::string Line(const Action& action) {
    std::string line(action.spec().keyword);
    const std::span<const ArgumentSpec> arguments = action.spec().Arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      line += ' ';
      if (arguments[i].IsWord()) {
        line += arguments[i].ChoiceWord(action.arguments[i]);
      } else if (arguments[i].kind == ArgumentKind::kName) {
        line += Name(arguments[i].name_kinds, i);
      } else if (arguments[i].kind == ArgumentKind::kNested) {
        line += "new n plain";
      } else if (arguments[i].kind == ArgumentKind::kRunning) {
        line += action.Running() != 0 ? "running new m plain" : "";
      } else {
        line += arguments[i].kind == ArgumentKind::kNumber ? "1" : "n";
      }
    }
    return line;
  }

  const Action action_;
  const std::string_view kind_;
  std::string preparation_;
};

}  // namespace

std::vector<Case> OperationProbes() {
  std::vector<Case> probes;
  for (const OperationSpec& spec : AllOperations()) {
    if (spec.area == Area::kProject || spec.traits.Has(Trait::kAssertion)) continue;
    probes.push_back(ProbeWriter({spec.opcode}).Write(Thread::kMain));
    const std::span<const ArgumentSpec> arguments = spec.Arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].kind == ArgumentKind::kRunning) {
        Action action{spec.opcode};
        action.SetRunning(1);
        probes.push_back(ProbeWriter(action).Write(Thread::kMain));
      }
      for (int32_t word = 1; arguments[i].IsWord() && word < arguments[i].ChoiceCount(); ++word) {
        Action action{spec.opcode};
        action.arguments[i] = word;
        probes.push_back(ProbeWriter(action).Write(Thread::kMain));
      }
    }
  }
  for (const Opcode opcode : {Opcode::kRetain, Opcode::kRelease, Opcode::kNew, Opcode::kGc}) {
    probes.push_back(ProbeWriter({opcode}).Write(Thread::kBg1));
  }
  return probes;
}

}  // namespace bridgefuzz
