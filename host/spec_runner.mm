#include "host/spec_runner.h"

#import <Foundation/Foundation.h>

#include <fstream>
#include <optional>
#include <string>

#include "host/fixtures/declarations.h"

namespace bridgefuzz {
namespace {

constexpr std::string_view kBootScript =
#include "host/jasmine_boot.js.inc"
    ;

// What the boot script's C functions work on.
struct Session {
  ScriptHost& host;
  std::filesystem::path current_file;
  std::ofstream results;
  std::optional<HostExit> outcome;
};
Session* session = nullptr;

NSString* HostCurrentFile() {
  return [NSString stringWithUTF8String:session->current_file.c_str()];
}

NSString* HostEngine() { return [NSString stringWithUTF8String:bridge::EngineVersion().c_str()]; }

NSString* HostTakeErrors() {
  return [NSString stringWithUTF8String:session->host.TakeErrors().c_str()];
}

// Flushed, so that a crash leaves the results up to it.
void HostRecord(NSString* line) {
  if (session->results.is_open()) session->results << [line UTF8String] << '\n' << std::flush;
}

void HostFinish(int passed, int failed, int focused) {
  session->outcome = failed > 0 ? HostExit::kFailed : HostExit::kClean;
  if (focused != 0) {
    session->outcome = Refuse(HostExit::kIncomplete, "incomplete: fit() or fdescribe() was found");
  } else if (passed + failed == 0) {
    session->outcome = Refuse(HostExit::kIncomplete, "no spec ran");
  }
  // A timer or a worker that a spec left behind must not keep the process waiting.
  session->host.runtime().Shutdown();
}

HostExit RunSession(const SpecRequest& request) {
  bridge::Runtime& runtime = session->host.runtime();
  session->current_file = std::filesystem::absolute(request.jasmine);
  if (!runtime.Evaluate(kBootScript, "jasmine_boot.js")) {
    return Refuse(HostExit::kBadInput, "cannot start Jasmine from " + request.jasmine.string());
  }
  for (const std::filesystem::path& file : request.files) {
    session->current_file = std::filesystem::absolute(file);
    if (!runtime.RunModule(session->current_file)) runtime.Evaluate("__specRunner.failFile()");
  }
  runtime.Evaluate("__specRunner.start()");
  runtime.RunUntilIdle();
  if (!session->outcome) return Refuse(HostExit::kIncomplete, "Jasmine did not finish");
  return *session->outcome;
}

}  // namespace

HostExit RunSpecs(ScriptHost& host, const SpecRequest& request) {
  const std::optional<std::string> refusal =
      bridge::Declare({.functions = {
                           {"BFHostCurrentFile", "@", AddressOf(HostCurrentFile)},
                           {"BFHostEngine", "@", AddressOf(HostEngine)},
                           {"BFHostTakeErrors", "@", AddressOf(HostTakeErrors)},
                           {"BFHostRecord", "v@", AddressOf(HostRecord)},
                           {"BFHostFinish", "viii", AddressOf(HostFinish)},
                       }});
  if (refusal) return Refuse(HostExit::kIncomplete, *refusal);

  Session state{host, {}, {}, {}};
  const std::string cannot_write = "cannot write " + request.results.string();
  if (!request.results.empty()) state.results.open(request.results);
  if (state.results.fail()) return Refuse(HostExit::kBadInput, cannot_write);

  session = &state;
  const HostExit outcome = RunSession(request);
  const bool clean = host.Finish();
  session = nullptr;

  if (state.results.fail()) return Refuse(HostExit::kIncomplete, cannot_write);
  return outcome == HostExit::kClean && !clean ? HostExit::kFailed : outcome;
}

}  // namespace bridgefuzz
