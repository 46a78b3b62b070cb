#include "supervisor/session/sanitizer_options.h"

#include <gtest/gtest.h>

#include <string>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

// The options that the message names.
std::string RefusedOptions(const std::string& text) {
  try {
    CheckSanitizerOptions("V", text);
  } catch (const InputError& error) {
    const std::string message = std::string(error.what()).substr(sizeof("V has"));
    return message.substr(0, message.find(", which"));
  }
  return "";
}

TEST(SanitizerOptions, HarmlessOnesPass) {
  for (const char* text : {"", ":: ,", "detect_leaks=1", "color=never,verbosity=2\tsymbolize='yes'",
                           ":abort_on_error=0:history_size=\"7\":"}) {
    EXPECT_EQ(RefusedOptions(text), "") << text;
  }
}

TEST(SanitizerOptions, AnyOtherIsNamed) {
  for (const char* text :
       {"detect_leaks=0", "detect_leaks=", "detect_leaks", "detect_leaks='1", "exitcode=0", "=",
        "poison_heap=0", "color=always", "include=more", "log_path='a b:c'", "of_tomorrow=1",
        "verbosity=loud", "DETECT_LEAKS=1", "verbosity='"}) {
    EXPECT_EQ(RefusedOptions(text), text);
  }
}

TEST(SanitizerOptions, NoSeparatorHidesOne) {
  for (const char* between : {" ", ",", ":", "\n", "\t", "\r"}) {
    EXPECT_EQ(RefusedOptions(std::string("verbosity=1") + between + "exitcode=0"), "exitcode=0");
  }
  EXPECT_EQ(RefusedOptions("verbosity='1'exitcode=0"), "exitcode=0");
  EXPECT_EQ(RefusedOptions("exitcode=0:symbolize=1:symbolize=0"), "exitcode=0 and symbolize=0");
}

}  // namespace
}  // namespace bridgefuzz
