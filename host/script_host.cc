#include "host/script_host.h"

#include <fmt/format.h>

#include <utility>

namespace bridgefuzz {

ScriptHost::ScriptHost(bridge::RuntimeOptions options) {
  options.on_error = [this](const bridge::ScriptError& error) { Report(error); };
  runtime_ = bridge::Runtime::Create(std::move(options));
}

ScriptHost::~ScriptHost() { static_cast<void>(Finish()); }

bool ScriptHost::Finish() {
  if (runtime_ != nullptr) {
    bridge::DrainThreadCaches();
    runtime_.reset();
  }
  const std::scoped_lock lock(mutex_);
  return clean_;
}

std::string ScriptHost::TakeErrors() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(errors_, {});
}

void ScriptHost::Report(const bridge::ScriptError& error) {
  std::string text = error.file.empty() ? "" : fmt::format("{}:{}: ", error.file, error.line);
  text += error.message + "\n";
  // V8's stacks repeat the message above their frames.
  const size_t frames = error.stack.find("    at ");
  if (frames != std::string::npos) text += error.stack.substr(frames) + "\n";

  const std::scoped_lock lock(mutex_);
  fmt::print(stderr, "{}", text);
  errors_ += text;
  clean_ = false;
}

}  // namespace bridgefuzz
