#include "project/project.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "base/files.h"

namespace bridgefuzz {
namespace {

const std::filesystem::path kGallery =
    std::filesystem::absolute("examples/gallery/bridgefuzz.json");

void ExpectRefusal(const std::string& text, std::string_view message) {
  try {
    ParseProject(text, kGallery);
    ADD_FAILURE() << "accepted: " << text;
  } catch (const ProjectError& error) {
    EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
  }
}

std::string WithMethod(const std::string& method) {
  return R"({"classes": {"View": {"methods": {)" + method + "}}}}";
}

TEST(ProjectFile, TheExampleIsReadWhole) {
  const Project project = ParseProject(ReadFile(kGallery), kGallery, [](const Project&) {
    return api::Api{.classes = {{.name = "PhotoAlbum", .ancestors = {"NSObject"}}}};
  });
  ASSERT_EQ(project.sources.size(), 2U);
  EXPECT_EQ(project.sources[1], kGallery.parent_path() / "Sources" / "ViewCache.m");
  EXPECT_EQ(project.corpus, kGallery.parent_path() / "out" / "corpus");
  EXPECT_EQ(project.headers, std::vector{kGallery.parent_path() / "Sources" / "Gallery.h"});
  EXPECT_TRUE(project.arc);
  EXPECT_EQ(project.catalog.scripts.at(0).file, kGallery.parent_path() / "scripts.js");
}

TEST(ProjectFile, AByteOrderMarkAndCommentsChangeNothing) {
  EXPECT_EQ(ParseProject("\xEF\xBB\xBF{\r\n// Ours.\r\n\"corpus\": \"/x\"}", kGallery).corpus,
            "/x");
}

TEST(ProjectFile, AWrongKeyIsNamedWithTheNearest) {
  ExpectRefusal(R"({"clases": {}})", "unknown key 'clases'; did you mean 'classes'?");
  ExpectRefusal(WithMethod(R"("a:": {"keep": true})"),
                "classes.View.methods.a:: unknown key 'keep'; did you mean 'keeps'?");
  ExpectRefusal(R"({"native": {"files": []}})", "expected sources, headers, arc, ");
  ExpectRefusal(R"({"specs": [], "specs": []})", "'specs' is given twice");
  ExpectRefusal(R"({"suppressions": [{"rule": "leak:x"}]})",
                "suppressions[0]: 'reason' is missing");
}

TEST(ProjectFile, AWrongValueIsNamed) {
  ExpectRefusal("[]", "expected an object, not an array");
  ExpectRefusal(R"({"specs": "specs"})", "specs: expected an array, not a string");
  ExpectRefusal(R"({"specs": ["nowhere"]})", "specs[0]: there is no ");
  ExpectRefusal(R"({"corpus": "out\new"})", "backslash");
  ExpectRefusal(R"({"native": {"sources": ["specs"]}})", "native.sources[0]: expected a .m");
  ExpectRefusal(R"({"classes": {"My View": {}}})", "'My View' is not written like");
  ExpectRefusal(WithMethod(R"("a:": {"keeps": "yes"})"), "expected one of");
  ExpectRefusal(WithMethod(R"("a:": {})"), "'keeps' is missing");
  ExpectRefusal(WithMethod(R"("a:": {"keeps": true, "arguments": []})"), "the selector takes 1");
  ExpectRefusal(WithMethod(R"("a:": {"keeps": true, "arguments": ["Veiw"]})"),
                "did you mean 'View'?");
  ExpectRefusal(R"({"engines": {"14": {"package": "nodejs=24"}}})", "built in");
  ExpectRefusal(R"({"engines": {"x": {"package": "other::nodejs=24"}}})", "is not written like");
  ExpectRefusal(R"({"engines": {"x": {"headers": ["."]}}})", "both 'headers' and 'libraries'");
}

TEST(ProjectFile, EachRuleOfTheSchemaIsEnforcedWhereverItIs) {
  ExpectRefusal(R"({"corpus": ""})", "corpus: it is empty");
  ExpectRefusal(R"({"native": {"sources": []}})", "native.sources: it is empty");
  ExpectRefusal(R"({"scripts": {"show": {}}})", "scripts.show: 'file' is missing");
  ExpectRefusal(R"({"classes": {"View": null}})",
                "classes.View: expected an object or false, not null");
  ExpectRefusal(WithMethod(R"("a": {}, "b": {"raises": 1}, "c": {})"),
                "classes.View.methods.b.raises: expected true or false, not a number");
  ExpectRefusal(WithMethod(R"("a:": {"keeps": 1})"), "methods.a:.keeps: expected one of");
  ExpectRefusal(WithMethod(R"("a:": {"keeps": true, "arguments": ["nil", "a,b"]})"),
                "methods.a:.arguments[1]: 'a,b' is not written like 'object|nil'");
  ExpectRefusal(WithMethod(R"("a:": {"arguments": ["a", "b", "c", "d", "e", "f", "g"]})"),
                "methods.a:.arguments: it has more than 6 items");
  ExpectRefusal(R"({"classes": {"View\u0000 x": {}}})", "control character");
  ExpectRefusal(R"({"native": {"a/b~%é": 1}})", "native: unknown key 'a/b~%");
}

TEST(ProjectFile, ASelectorHasUpToSixArguments) {
  const auto with_selector = [](const std::string& selector) {
    return WithMethod('"' + selector + R"(": {"keeps": false})");
  };
  for (const char* selector : {"a", "_a1:", "a::", "a:b:c:d:e:f:"}) {
    EXPECT_NO_THROW(ParseProject(with_selector(selector), kGallery)) << selector;
  }
  for (const char* selector : {"", ":", "1a", "a:b", "-a:", "a:b:c:d:e:f:g:"}) {
    ExpectRefusal(with_selector(selector), "is not written like 'setObject:forKey:'");
  }
}

TEST(ProjectFile, WhatIsNotJsonIsRefusedWithItsCause) {
  ExpectRefusal("{\n\"specs\": [],\n}", "line 3");
  ExpectRefusal(std::string("\xFF\xFE{\0}\0", 6), "UTF-16");
  ExpectRefusal(std::string(100'000, '['), "nested too deeply");
}

}  // namespace
}  // namespace bridgefuzz
