#include <gtest/gtest.h>

#include <set>

#include "fuzzers/case/catalog.h"
#include "fuzzers/case/generator.h"
#include "fuzzers/case/mutator.h"
#include "fuzzers/case/shrinker.h"
#include "fuzzers/case/test_support.h"

namespace bridgefuzz {
namespace {

class ProjectLinesTest : public testing::Test {
 protected:
  void SetUp() override {
    const Parameter anything = {FormSet{Form::kNil, Form::kNumber, Form::kObject, Form::kString,
                                        Form::kData, Form::kBlock, Form::kArray, Form::kDictionary,
                                        Form::kSelector, Form::kStruct, Form::kValue}};
    const Parameter view = {{Form::kObject}, {0}};
    SetCatalog(
        {.classes = {{.name = "View", .methods = {{.name = "load"}}},
                     {.name = "Cache",
                      .thread_safe = true,
                      .methods = {{.name = "put:at:", .parameters = {anything, anything}},
                                  {.name = "cursor", .result = 2}},
                      .makers = {{.name = "initWithView:",
                                  .parameters = {view},
                                  .result = 1,
                                  .is_initializer = true}},
                      .class_methods = {{.name = "reset"}}},
                     {.name = "Cursor", .has_plain_init = false, .methods = {{.name = "next"}}}},
         .scripts = {{.name = "show", .parameters = {view}}}});
  }
  void TearDown() override { SetCatalog({}); }

  static void ExpectError(const std::string& body, std::string_view part) {
    const std::string error =
        ParseCase("bridgefuzz 1\n" + body, Strictness::kStrict).error.ToString();
    EXPECT_NE(error.find(part), std::string::npos) << error;
  }
};

TEST_F(ProjectLinesTest, EveryFormPrintsAsItWasWritten) {
  const std::string lines =
      "main  new v extended View\nmain  create c Cache\nmain  invoke c put:at: v -3\n"
      "main  invoke c put:at: nil string(2)\nmain  invoke c put:at: block(v) array()\n"
      "main  invoke c put:at: dictionary(v) data(1)\nmain  invoke c put:at: selector() struct()\n"
      "main  make d Cache initWithView: v\nmain  take e d cursor\nmain  invoke-class Cache reset\n"
      "main  hold-work\nmain  invoke d put:at: value(1) e\nmain  run-work\nbg1   script show v\n";
  EXPECT_EQ(PrintCase(Parsed(lines)), "bridgefuzz 1\n\n" + lines);
}

TEST_F(ProjectLinesTest, MistakesAreNamed) {
  ExpectError("main new v Veiw", ":2:12: unexpected 'Veiw'; did you mean 'View'?");
  ExpectError("main new v Window", "the project file");
  ExpectError("main new c Cache\nmain invoke c put:at: 1", "'put:at:' takes 2");
  ExpectError("main new v View\nmain invoke v load 1", "unexpected '1'");
  ExpectError("main script show block(1)", "is not an argument");
  ExpectError("main script show array(x)", "nothing creates 'x'");
  ExpectError("main new a plain\nmain invoke a load", "an instance of");
}

TEST_F(ProjectLinesTest, GeneratedAndMutatedCallsRoundTripAndReachEveryForm) {
  const CaseSpace space = {.areas = {Area::kCore, Area::kProject}};
  std::set<Form> forms;
  std::set<Opcode> opcodes;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Case generated = GenerateCase(space, seed);
    const Case mutant =
        MutateCase(CrossOver(generated, GenerateCase(space, ~seed), space, seed), space, seed);
    ASSERT_TRUE(RoundTrips(generated));
    ASSERT_TRUE(RoundTrips(mutant));
    for (const Operation& line : generated.operations) {
      opcodes.insert(line.opcode);
      for (const Operand& operand : line.Operands()) forms.insert(operand.form);
    }
  }
  EXPECT_EQ(forms.size(), kFormNames.size() - 1);
  for (const OperationSpec& spec : AllOperations()) {
    EXPECT_TRUE(spec.area != Area::kProject || opcodes.contains(spec.opcode)) << Usage(spec);
  }
}

TEST_F(ProjectLinesTest, GeneratedCasesUseWhatOnlyAMethodMakesAndGroupOnlyThreadSafeCalls) {
  int calls_of_cursors = 0;
  int grouped = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Case generated = GenerateCase({.areas = {Area::kCore, Area::kProject}}, seed);
    for (const Operation& line : generated.operations) {
      const std::string text = PrintOperation(generated, line);
      EXPECT_FALSE(text.ends_with(" Cursor")) << text;
      EXPECT_FALSE(line.group && (text.ends_with(" next") || text.ends_with(" load"))) << text;
      calls_of_cursors += text.ends_with(" next");
      grouped += line.group.has_value();
    }
  }
  EXPECT_GT(calls_of_cursors, 0);
  EXPECT_GT(grouped, 0);
}

TEST_F(ProjectLinesTest, ShrinkingKeepsTheMethodAndSimplifiesTheRest) {
  const auto puts = [](const Case& input) {
    const std::string text = PrintCase(input);
    return text.find("put:at:") != std::string::npos && text.find("Cache") != std::string::npos;
  };
  const Case shrunk =
      ShrinkCase(
          Parsed("main new v View\nmain new c extended Cache\nbg1 invoke c put:at: block(v) 7"),
          puts, std::chrono::steady_clock::time_point::max())
          .shrunk;
  EXPECT_EQ(PrintCase(shrunk),
            PrintCase(Parsed("main new p1 Cache\nmain invoke p1 put:at: block() 1")));
}

}  // namespace
}  // namespace bridgefuzz
