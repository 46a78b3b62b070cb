#include "project/foundation/supplement.h"

#include <gtest/gtest.h>

#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace bridgefuzz::foundation {
namespace {

// "name getter setter" for each property that the supplement gives a class.
std::vector<std::string> PropertiesUnder(const std::string& supplement) {
  api::Api api;
  api::Interface& cls = api.classes.emplace_back();
  cls.name = "Lamp";
  for (const char* getter : {"isOn", "level", "maker", "toggle"}) {
    api::Method& method = cls.methods.emplace_back();
    method.selector = getter;
    method.result.kind = api::TypeKind::kObject;
  }
  for (const char* setter : {"setOn:", "setLevel:"}) {
    api::Method& method = cls.methods.emplace_back();
    method.selector = setter;
    method.parameters.emplace_back();
  }
  std::istringstream text(supplement);
  Supplement(api, text);
  std::vector<std::string> properties;
  for (const api::Property& property : cls.properties)
    properties.push_back(property.name + " " + property.getter + " " + property.setter);
  return properties;
}

TEST(Supplement, AGetterIsAPropertyIfItHasASetterOrIsListed) {
  using List = std::vector<std::string>;
  EXPECT_EQ(PropertiesUnder("properties Other maker"),
            (List{"on isOn setOn:", "level level setLevel:"}));
  EXPECT_EQ(PropertiesUnder("# A comment\nmethods Lamp level\nproperties Lamp absent\n    maker\n"),
            (List{"on isOn setOn:", "maker maker "}));
}

TEST(Supplement, RefusesAnUnknownEntryAndAnEmptyFile) {
  EXPECT_THROW(PropertiesUnder("property Lamp maker"), std::runtime_error);
  EXPECT_THROW(PropertiesUnder(""), std::runtime_error);
}

}  // namespace
}  // namespace bridgefuzz::foundation
