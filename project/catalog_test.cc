#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "project/project.h"

namespace bridgefuzz {
namespace {

using api::TypeKind;

api::Type Instance(std::string name, api::Nullability nullability = {}) {
  return {.kind = TypeKind::kObject, .name = std::move(name), .nullability = nullability};
}

api::Method Method(std::string selector, std::vector<api::Parameter> parameters = {},
                   api::Type result = {TypeKind::kVoid}) {
  return {.selector = std::move(selector),
          .result = std::move(result),
          .parameters = std::move(parameters)};
}

api::Method Initializer(std::string selector, std::vector<api::Parameter> parameters) {
  api::Method method = Method(std::move(selector), std::move(parameters), Instance(""));
  method.is_initializer = true;
  return method;
}

api::Interface Class(std::string name, std::vector<api::Method> methods) {
  return {.name = std::move(name), .ancestors = {"NSObject"}, .methods = std::move(methods)};
}

// A database gives cursors, and a viewer needs a window, which nothing can make.
api::Api Library() {
  const api::Parameter sql = {"sql", Instance("NSString")};
  api::Api api = {
      .classes = {
          Class("Database",
                {Initializer("initWithName:",
                             {{"name", Instance("NSString", api::Nullability::kNullable)}}),
                 Method("query:", {sql}, Instance("Cursor")),
                 Method("show:", {{"viewer", Instance("Viewer")}}),
                 Method("setOwner:", {{"value", Instance("")}}), Method("waitForIdle")}),
          Class("Cursor", {Method("next")}),
          Class("Viewer", {Initializer("initWithWindow:", {{"window", Instance("NSWindow")}})}),
          Class("Mirror", {}), Class("Note", {Method("text")})}};
  api.classes[0].properties = {{"owner", "owner", "setOwner:", api::Holding::kAssign}};
  api.classes[3].ancestors = {"Database", "NSObject"};
  return api;
}

Project Parse(const std::string& keys = "") {
  return ParseProject(R"({"native": {"sources": ["Sources"], "headers": ["Sources"]})" + keys + "}",
                      std::filesystem::absolute("examples/gallery/bridgefuzz.json"),
                      [](const Project&) { return Library(); });
}

const ProjectClass& ClassOf(const Project& project, const std::string& name) {
  return project.catalog.classes.at(
      std::ranges::find(project.catalog.classes, name, &ProjectClass::name) -
      project.catalog.classes.begin());
}

std::string WhyLeftOut(const Project& project, const std::string& name) {
  const auto found = std::ranges::find(project.omissions, name, &LeftOut::name);
  return found == project.omissions.end() ? "" : found->reason;
}

std::string RefusalOfKeys(const std::string& keys) {
  try {
    Parse(keys);
  } catch (const ProjectError& error) {
    return error.what();
  }
  return "";
}

TEST(Catalog, InitIsTheLastResort) {
  const Project project = Parse();
  EXPECT_FALSE(ClassOf(project, "Database").has_plain_init);
  EXPECT_FALSE(ClassOf(project, "Cursor").has_plain_init);
  EXPECT_TRUE(ClassOf(project, "Note").has_plain_init);
  EXPECT_EQ(ClassOf(project, "Mirror").makers.at(0).title, "-[Mirror initWithName:]");
}

TEST(Catalog, WhatCannotBeMadeIsLeftOutWithWhatNeedsIt) {
  const Project project = Parse();
  EXPECT_NE(WhyLeftOut(project, "Viewer"), "");
  EXPECT_NE(WhyLeftOut(project, "-[Database show:]"), "");
  EXPECT_NE(WhyLeftOut(project, "-[Database waitForIdle]"), "");
  EXPECT_EQ(ClassOf(project, "Database").methods.size(), 2U);
}

TEST(Catalog, DeclarationsDecideArgumentsAndKeeping) {
  const Project project = Parse();
  const ProjectClass& database = ClassOf(project, "Database");
  EXPECT_EQ(database.makers.at(0).parameters.at(0).forms, (FormSet{Form::kString, Form::kNil}));
  EXPECT_EQ(database.methods.at(0).parameters.at(0).forms, FormSet{Form::kString});
  EXPECT_EQ(database.methods[0].keeps, Keeping::kUnknown);
  EXPECT_EQ(database.methods.at(1).keeps, Keeping::kUnretained);
  EXPECT_EQ(database.methods[1].parameters.at(0).forms, (FormSet{Form::kObject, Form::kNil}));
}

TEST(Catalog, TheFileOverridesTheHeaders) {
  const Project project = Parse(R"(, "values": {"sql": ["select 1"]}, "classes": {"Note": false,
      "Database": {"methods": {"init": {}, "setOwner:": false, "waitForIdle": {},
                               "query:": {"keeps": false, "raises": false}}}})");
  const ProjectClass& database = ClassOf(project, "Database");
  EXPECT_TRUE(database.has_plain_init);
  ASSERT_EQ(database.methods.size(), 2U);
  EXPECT_EQ(database.methods[0].keeps, Keeping::kNo);
  EXPECT_EQ(database.methods[0].raises, Raising::kFinding);
  EXPECT_EQ(database.methods[0].parameters.at(0).strings, std::vector<std::string>{"select 1"});
  EXPECT_EQ(database.methods[1].name, "waitForIdle");
  EXPECT_EQ(WhyLeftOut(project, "-[Database waitForIdle]"), "");
  EXPECT_NE(WhyLeftOut(project, "Note"), "");
}

TEST(Catalog, ASubclassInheritsWhatTheFileSays) {
  const Project project =
      Parse(R"(, "classes": {"Mirror": {"methods": {"setOwner:": {"keeps": true}}},
      "Database": {"mainThreadOnly": true, "methods": {"query:": false, "setOwner:": {"keeps": false}}}})");
  const ProjectClass& mirror = ClassOf(project, "Mirror");
  EXPECT_TRUE(mirror.main_thread_only);
  ASSERT_EQ(mirror.methods.size(), 1U);
  EXPECT_EQ(mirror.methods[0].keeps, Keeping::kYes);
  EXPECT_TRUE(ClassOf(Parse(R"(, "classes": {"Database": false})"), "Mirror").methods.empty());
}

TEST(Catalog, OnlyInitWithMarksAnInitializerThatNoHeaderDeclares) {
  const Project project =
      Parse(R"(, "classes": {"Own": {"methods": {"initTables": {}, "initWithZero": {}}}})");
  EXPECT_EQ(ClassOf(project, "Own").methods.at(0).name, "initTables");
  EXPECT_EQ(ClassOf(project, "Own").makers.at(0).name, "initWithZero");
}

TEST(Catalog, AnOverrideOfNothingIsRefused) {
  for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("classes": {"Databse": false})", "declare no such class"},
           {R"("classes": {"Note": true})", "expected an object or false, not true"},
           {R"("classes": {"Note": {"methods": {"txet": false}}})", "declare no such method"},
           {R"("classes": {"Note": {"threadSafe": true, "mainThreadOnly": true}})", "both"},
           {R"("values": {"sqll": ["a"]})", "did you mean 'sql'?"},
           {R"("values": {"sql": [1]})", "takes such values"},
           {R"("values": {"sql": ["a", 1]})", "only strings, or only numbers"},
           {R"("values": {"sql": [0.5]})", "expected a string or a whole number"}}) {
    EXPECT_NE(RefusalOfKeys(", " + keys).find(message), std::string::npos)
        << RefusalOfKeys(", " + keys);
  }
}

}  // namespace
}  // namespace bridgefuzz
