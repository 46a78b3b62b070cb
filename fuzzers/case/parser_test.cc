#include "fuzzers/case/parser.h"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <utility>

#include "fuzzers/case/random.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kExample =
    "bridgefuzz 1\n"
    "mode canary/all rooted/all\n"
    "engine 10\n"
    "sanitizer tsan\n"
    "strict\n"
    "option gc-stress\n"
    "\n"
    "main  new a extended\n"
    "main  set a -7\n"
    "bg1   gc minor\n"
    "main  expect a value none\n"
    "main  expect a died-on bg4\n"
    "main  start-worker w\n"
    "worker@w on-dealloc a link a a\n";

std::string ReplaceAll(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char& letter : text) result += letter == from ? to : std::string_view(&letter, 1);
  return result;
}

std::string Reprinted(std::string_view text) {
  const ParseResult result = ParseCase(text, Strictness::kStrict, "x.case");
  return result.parsed ? PrintCase(*result.parsed) : result.error.ToString();
}

TEST(ParserTest, ReadsEachPartOfALine) {
  const Case parsed = Parsed(kExample.substr(kExample.find('\n') + 1));
  EXPECT_EQ(PrintCase(parsed), kExample);
  EXPECT_TRUE(parsed.RunsIn(Mode::kRootedAll));
  EXPECT_FALSE(parsed.RunsIn(kDefaultMode));
  ASSERT_EQ(parsed.operations.size(), 7U);
  EXPECT_EQ(parsed.operations[0].line, 8);
  EXPECT_EQ(parsed.operations[0].As<ObjectClass>(1), ObjectClass::kExtended);
  EXPECT_EQ(parsed.operations[1].arguments[1], -7);
  EXPECT_EQ(parsed.operations[2].thread, Thread::kBg1);
  EXPECT_EQ(parsed.operations[2].As<GcKind>(0), GcKind::kMinor);
  EXPECT_EQ(parsed.operations[3].opcode, Opcode::kExpectNoValue);
  EXPECT_EQ(parsed.operations[4].As<Thread>(2), Thread::kBg4);
  EXPECT_EQ(parsed.operations[6].runtime, 1);
  EXPECT_EQ(parsed.operations[6].nested, Action{.opcode = Opcode::kLink});
  EXPECT_EQ(parsed.names[1].kind, NameKind::kWorker);
}

TEST(ParserTest, ReadsTextAsPeopleSaveAndPasteIt) {
  for (const std::string& variant : {
           "\uFEFF" + std::string(kExample),
           "# <script>\n\n" + std::string(kExample.substr(0, kExample.size() - 1)),
           ReplaceAll(kExample, '\n', "\r\n"),
           ReplaceAll(kExample, '\n', "\r"),
           ReplaceAll(kExample, '\n', "# caf\xE9\n  "),
           ReplaceAll(kExample, ' ', "\t"),
           ReplaceAll(kExample, ' ', "\u00A0"),
           ReplaceAll(ReplaceAll(ReplaceAll(kExample, 'e', "E"), 'n', "N"), 'g', "G"),
       }) {
    EXPECT_EQ(Reprinted(variant), kExample) << variant;
  }
}

TEST(ParserTest, ReadsShortModeNamesAndCommas) {
  EXPECT_EQ(Parsed("mode Rooted, canary,resurrecting/all resurrecting").modes,
            (std::vector{Mode::kRootedExtended, Mode::kCanaryExtended, kDefaultMode}));
  for (const Mode mode : kAllModes) EXPECT_EQ(ParseMode(ModeName(mode)), mode);
}

TEST(ParserTest, SaysWhereAndWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> errors = {
      {"main dorp a", "3:6: unknown operation 'dorp'; did you mean 'drop'?"},
      {"main\u00A0\u00A0dorp a", "3:7: unknown operation 'dorp'"},
      {"main \x1B[2J", "3:6: unknown operation '\\x1b[2J'"},
      {"mian gc", "3:1: unknown thread 'mian'; did you mean 'main'?"},
      {"gc", "3:1: a line starts with its thread"},
      {"main", "3:5: expected an operation"},
      {"main new b", "3:11: missing argument; write 'new X plain|extended [running OPERATION]'"},
      {"main new b extnded", "3:12: unexpected 'extnded'; did you mean 'extended'?"},
      {"main drop a a", "3:13: unexpected 'a'; write 'drop X'"},
      {"main drop <b>", "3:11: '<b>' is not a name"},
      {"main drop A", "3:11: nothing creates 'A'; did you mean 'a'?"},
      {"main set a 2147483648", "3:12: unexpected '2147483648'; write 'set X N' or 'set X N"},
      {"main expect a count -1", "3:21: unexpected '-1'"},
      {"main expect a alvie", "3:15: unexpected 'alvie'; did you mean 'alive'?"},
      {"main expect a died-on man", "3:23: unexpected 'man'; did you mean 'main'?"},
      {"bg1 turn", "3:1: 'turn' cannot run on bg1; use main"},
      {"main teardown a", "3:15: 'a' stands for an object since line 2, but a runtime or"},
      {"worker gc", "3:1: say which worker"},
      {"main@ gc", "3:6: '' is not a name"},
      {"main@r turn", "3:5: 'turn' cannot be addressed"},
      {"main on-dealloc a", "3:18: missing argument"},
      {"main on-dealloc a turn", "3:19: 'on-dealloc' cannot run 'turn'"},
      {"mode canery/all", "3:6: unknown mode 'canery/all'; did you mean 'canary/all'?"},
      {"mdoe canary", "3:1: unknown word 'mdoe'; did you mean 'mode'?"},
      {"mode", "3:5: expected a value"},
      {"option fast", "3:8: unknown option 'fast'; expected gc-"},
      {"sanitizer valgrind", "3:11: unknown sanitizer 'valgrind'; expected asan, tsan or none"},
      {"engine 10\r\nengine 14", "4:1: a case has only one 'engine' line"},
      {"together\nmain gc", "3:1: this group has no 'end'"},
      {"together\ntogether", "4:1: the group of line 3 has no 'end' yet"},
      {"togehter", "3:1: unknown word 'togehter'; did you mean 'together'?"},
      {"end", "3:1: this 'end' has no 'together'"},
      {"schedule main", "3:1: a schedule goes between"},
      {"together\nmain gc\nmain drop a", "5:1: main has a line in the group of line 3 already"},
      {"together\nmain settle", "4:6: 'settle' cannot be in the group of line 3"},
      {"together\nschedule main:0", "4:15: expected a number of schedule points"},
      {"together\nschedule main:3/2", "4:16: expected an edition of schedule points"},
      {"together\nschedule main:3/e0", "4:16: expected an edition of schedule points"},
      {"together\nschedule main:3/e999",
       "4:16: this slice counts the schedule points of edition 999, but"},
      {"together\nschedule mian:1", "4:10: unknown thread 'mian'; did you mean 'main'?"},
      {"together\nschedule main bg2\nmain gc\nend", "4:15: 'bg2' has no line in this group"},
  };
  for (const auto& [line, error] : errors) {
    const std::string expected = "x.case:" + error;
    EXPECT_EQ(Reprinted("bridgefuzz 1\nmain new a plain\n" + line).substr(0, expected.size()),
              expected);
  }
}

TEST(ParserTest, NamesWhatIsWrongWithAWholeFile) {
  EXPECT_TRUE(Reprinted("").starts_with("x.case:1:1: the case is empty"));
  EXPECT_TRUE(Reprinted("main gc").ends_with("starts with the line 'bridgefuzz 1'"));
  EXPECT_TRUE(Reprinted("bridgefuzz 2\nnovel").ends_with("use a newer bridgefuzz"));
  EXPECT_NE(Reprinted({"\xFF\xFE\x62\0r\0", 6}).find("UTF-16"), std::string::npos);
}

TEST(ParserTest, AcceptsANameThatNothingCreatesOnlyWhenLenient) {
  EXPECT_TRUE(ParseCase("bridgefuzz 1\nmain drop a", Strictness::kLenient).parsed);
  EXPECT_FALSE(ParseCase("bridgefuzz 1\nmain drop a", Strictness::kStrict).parsed);
}

TEST(ParserTest, RefusesJustPastEachLimit) {
  std::string operations = "bridgefuzz 1\n";
  for (size_t i = 0; i < kMaxOperations; ++i) operations += "main gc\n";
  std::string names = "bridgefuzz 1\n";
  for (size_t i = 0; i < kMaxNames; ++i) names += fmt::format("main create o{}\n", i);
  std::string bytes = "bridgefuzz 1\n#";
  bytes.resize(kMaxCaseBytes, '#');
  for (const std::string& text : {operations, names, bytes}) {
    EXPECT_TRUE(ParseCase(text, Strictness::kStrict).parsed);
    EXPECT_NE(Reprinted(text + "main create extra").find("at most"), std::string::npos);
  }
}

TEST(ParserTest, ReadsFilesAndRefusesHugeOrMissingOnes) {
  const std::filesystem::path path = fmt::format("{}a case {}", testing::TempDir(), getpid());
  std::ofstream(path) << kExample;
  EXPECT_EQ(PrintCase(ReadCase(path, Strictness::kStrict).parsed.value_or(Case())), kExample);
  std::filesystem::resize_file(path, 100'000'000);
  EXPECT_EQ(ReadCase(path, Strictness::kStrict).error.message, "a case is at most 1 MiB");
  std::filesystem::remove(path);
  EXPECT_EQ(ReadCase(path, Strictness::kStrict).error.ToString(),
            path.string() + ": cannot read it: No such file or directory");
  EXPECT_EQ(ReadCase(".", Strictness::kStrict).error.message, "cannot read it: Is a directory");
}

TEST(ParserTest, DamagedTextIsRefusedOrRoundTrips) {
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    std::string text(kExample);
    const size_t position = random.Below(text.size());
    const size_t length = random.Below(4);
    text.replace(position, length, 1, static_cast<char>(random.Next()));
    const ParseResult result = ParseCase(text, Strictness::kStrict);
    ASSERT_TRUE(result.parsed ? RoundTrips(*result.parsed) : !result.error.message.empty()) << seed;
  }
}

TEST(BridgeLineTest, NamesABridgeAndAVersionButNoFolder) {
  const std::string text = "bridgefuzz 1\nbridge node-gtk@4.1.1\nmode default\n";
  EXPECT_EQ(PrintCase(ParseCase(text, Strictness::kStrict).parsed.value()), text);
  for (const char* lines :
       {"bridge node-gtk@../x", "bridge a@b@c", "bridge a\nbridge b", "bridge"}) {
    EXPECT_FALSE(ParseCase(std::string("bridgefuzz 1\n") + lines, Strictness::kStrict).parsed)
        << lines;
  }
}

TEST(ParserTest, RunningTakesTheRestOfTheLineAsOneOperation) {
  const Case parsed = Parsed("main new running plain Running wrap running\nmain call running");
  EXPECT_EQ(parsed.operations[0].nested, (Action{Opcode::kWrap, {0}}));
  EXPECT_FALSE(parsed.operations[1].nested);
  EXPECT_TRUE(RoundTrips(parsed));
  for (const auto& [line, message] :
       {std::pair("main call a running turn", "'call' cannot run 'turn'"),
        std::pair("main call a running call a running gc",
                  "a nested operation cannot be running another")}) {
    EXPECT_EQ(ParseCase(std::string("bridgefuzz 1\n") + line, Strictness::kLenient).error.message,
              message);
  }
}

}  // namespace
}  // namespace bridgefuzz
