#include "base/files.h"

#include <gtest/gtest.h>

#include "base/errors.h"
#include "base/scratch.h"

namespace bridgefuzz {
namespace {

TEST(ReadFile, BlamesTheUserOnlyForTheUsersFiles) {
  EXPECT_THROW(ReadFile("absent.case"), InputError);

  const ScratchFolder scratch;
  EXPECT_THROW(ReadFile(scratch.path() / "log"), HarnessError);
  WriteFile(scratch.path() / "log", "too long");
  EXPECT_THROW(ReadFile(scratch.path() / "log", 4), HarnessError);
}

}  // namespace
}  // namespace bridgefuzz
