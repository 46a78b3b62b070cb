#ifndef FUZZERS_MODEL_TEST_SUPPORT_H_
#define FUZZERS_MODEL_TEST_SUPPORT_H_

// Lets a test play the bridge's part, line by line.

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "bridges/builtin/contracts.h"
#include "fuzzers/case/parser.h"
#include "fuzzers/model/model.h"

namespace bridgefuzz {

using What = decltype(Event::what);
using Status = Reply::Status;

constexpr NameId kA = 0;
constexpr NameId kB = 1;
inline const What kDone = Reply{};
inline const What kFull = CollectionStarted{kFirstRuntime, true};
inline const What kYoung = CollectionStarted{kFirstRuntime, false};

inline What Made(NameId name) { return NativeCall{LedgerEntry::Kind::kMade, name}; }
inline What Died(NameId name) { return NativeCall{LedgerEntry::Kind::kDeallocated, name}; }
inline Sighting Handed(NameId name, int serial) {
  return {.name = name, .serial = serial, .answered = serial == 0 ? kNil : name};
}

class ModelTest : public testing::Test, protected Inspector {
 protected:
  void Start(Mode mode, const std::string& lines) { Start(BuiltinContract(mode), lines); }
  void Start(const Contract& contract, const std::string& lines) {
    model_.reset();
    input_ = *ParseCase("bridgefuzz 1\n" + lines, Strictness::kStrict).parsed;
    model_.emplace(input_, contract);
    next_ = 0;
    counts_.clear();
    holdings_ = {};
  }

  // Each plays the next line, and returns the check that failed, if one did.
  std::string Play(const std::vector<What>& events = {kDone}) {
    const Operation& line = input_.operations.at(next_++);
    const Place place = {line.thread};
    EXPECT_EQ(model_->WhySkipped(line, kFirstRuntime, place), "");
    model_->BeginLine(place);
    model_->Begin(line, kFirstRuntime, place);
    if (line.opcode == Opcode::kTurn) model_->BeginTurn(place);
    for (const What& what : events) model_->Observe({place, what});
    if (line.opcode == Opcode::kTurn) model_->EndTurn(place);
    model_->End();
    model_->EndLine(*this);
    return Failed();
  }
  std::string PlayNew(NameId name) {
    counts_[name] = model_->world().promises.retains_per_wrapper;
    ++holdings_.wrappers;
    return Play({Made(name), Handed(name, name + 1)});
  }
  // The rest of the case is one group.
  std::vector<Frame> Group() const {
    std::vector<Frame> lines;
    for (const Operation& line : std::span(input_.operations).subspan(next_)) {
      lines.push_back({line, kFirstRuntime, {line.thread}});
    }
    return lines;
  }
  std::string PlayGroup(const std::vector<Event>& events) {
    model_->BeginGroup(Group());
    model_->FollowGroup(Group(), events);
    model_->EndLine(*this);
    return Failed();
  }
  void PlayQuietly(int lines) {
    for (int i = 0; i < lines; ++i) ASSERT_EQ(Play(), "");
  }
  std::string Failed() const { return model_->failure().value_or(Failure{}).check; }

  // Up to the last line of `tail`, with a's wrapper made and let go.
  void StartDropped(auto mode_or_contract, const std::string& tail,
                    const std::string& thread = "main") {
    Start(mode_or_contract, thread + " new a plain\nmain drop a\n" + tail);
    PlayNew(kA);
    PlayQuietly(1);
  }

  // An extended a, which native code owns, has been given `use` and has lost its canary wrapper.
  void StartWithLostCanary(const std::string& use, const std::string& tail) {
    Start(Mode::kCanaryExtended,
          "main new a extended\nmain retain a\n" + use + "\nmain drop a\nmain gc\n" + tail);
    PlayNew(kA);
    counts_[kA] = 2;
    Play({});
    PlayQuietly(2);
    counts_[kA] = 1;
    holdings_.wrappers = 0;
    ASSERT_EQ(Play({kFull, kDone}), "");
  }
  std::string PlayRewrap(const Sighting& sighting) {
    counts_[kA] = 2;
    holdings_.wrappers = 1;
    return Play({sighting});
  }

  void StartReleased(const std::string& tail) {
    Start(Mode::kResurrecting, "main new a plain\nmain release-counterpart a\n" + tail);
    PlayNew(kA);
    holdings_.wrappers = 0;
    ASSERT_EQ(Play({Died(kA), kDone}), "");
  }

  int RetainCount(NameId alive) override { return counts_.at(alive); }
  RuntimeHoldings Holdings(RuntimeId /*live*/) override { return holdings_; }
  ProcessHoldings Holdings() override { return process_; }

  Case input_;
  std::optional<Model> model_;
  size_t next_ = 0;
  std::map<NameId, int> counts_;
  RuntimeHoldings holdings_;
  ProcessHoldings process_;
};

}  // namespace bridgefuzz

#endif  // FUZZERS_MODEL_TEST_SUPPORT_H_
