#include "base/child_guard.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "base/errors.h"

namespace bridgefuzz {
namespace {

// Each line lists all the children. The signals are those that a whole process group gets.
constexpr char kGuardScript[] =
    "trap '' HUP INT QUIT TERM; children=; while read -r line; do children=$line; done; "
    "kill -s KILL $children";

}  // namespace

ChildGuard& ChildGuard::Get() {
  static ChildGuard guard;
  return guard;
}

ChildGuard::ChildGuard() {
  reproc::options options;
  options.redirect.out.type = options.redirect.err.type = reproc::redirect::discard;
  const std::vector<std::string> command = {"/bin/sh", "-c", kGuardScript};
  if (const std::error_code error = shell_.start(command, options)) {
    throw HarnessError("cannot start /bin/sh: " + error.message());
  }
}

ChildGuard::~ChildGuard() {
  std::ignore = shell_.close(reproc::stream::in);
  std::ignore = shell_.wait(reproc::infinite);
}

void ChildGuard::Add(pid_t child) {
  const std::scoped_lock lock(mutex_);
  children_.insert(child);
  SendChildren();
}

void ChildGuard::Remove(pid_t child) {
  const std::scoped_lock lock(mutex_);
  children_.erase(child);
  SendChildren();
}

void ChildGuard::SendChildren() {
  const std::string line = fmt::format("{}\n", fmt::join(children_, " "));
  std::ignore = shell_.write(reinterpret_cast<const uint8_t*>(line.data()), line.size());
}

}  // namespace bridgefuzz
