// The file system, as `require` needs it.

#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/builtins/builtins.h"
#include "runtime/threading/script_error.h"

namespace bridge {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxModuleBytes = uintmax_t{64} << 20U;

// The file of the innermost script that is not a builtin. Empty if it did not come from one.
fs::path CallingFile(const IsolateLock& lock) {
  const v8::Local<v8::StackFrame> frame =
      FirstUserFrame(lock, v8::StackTrace::CurrentStackTrace(lock.isolate(), kStackTraceDepth));
  return frame.IsEmpty() ? "" : Display(lock, frame->GetScriptName());
}

// (request, requiring file or undefined) gives a canonical path.
void Resolve(const IsolateLock& lock, const CallInfo& info) {
  const std::string request = Display(lock, info[0]);
  const fs::path from = info[1]->IsString() ? fs::path(Display(lock, info[1])) : CallingFile(lock);
  const std::string base = (from.parent_path() / request).string();
  for (const char* ending : {"", ".js", ".json", "/index.js"}) {
    std::error_code error;
    const fs::path file = fs::canonical(base + ending, error);
    if (!error && fs::is_regular_file(file, error)) {
      info.GetReturnValue().Set(Text(lock, file.string()));
      return;
    }
  }
  ThrowError(lock, fmt::format("Cannot find module '{}': there is no file {}", request, base));
}

std::optional<std::string> ReadSource(const IsolateLock& lock, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::error_code error;
  if (!file) return ThrowError(lock, fmt::format("Cannot read {}", path));
  if (fs::file_size(path, error) > kMaxModuleBytes) {
    return ThrowRangeError(lock, fmt::format("{} is larger than 64 MiB", path));
  }
  std::string source = (std::ostringstream() << file.rdbuf()).str();
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF")) {
    return ThrowError(lock, fmt::format("{} is UTF-16: save it as UTF-8", path));
  }
  if (source.starts_with("\xEF\xBB\xBF")) source.erase(0, 3);
  if (source.starts_with("#!")) source.replace(0, 2, "//");
  return source;
}

void ReadText(const IsolateLock& lock, const CallInfo& info) {
  if (const std::optional<std::string> source = ReadSource(lock, Display(lock, info[0]))) {
    info.GetReturnValue().Set(Text(lock, *source));
  }
}

void Compile(const IsolateLock& lock, const CallInfo& info) {
  const std::string path = Display(lock, info[0]);
  if (const std::optional<std::string> source = ReadSource(lock, path)) {
    Return(info, CompileFunction(lock, *source, path,
                                 {"exports", "require", "module", "__filename", "__dirname"}));
  }
}

}  // namespace

void InstallModules(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  DefineFunction(lock, binding, "resolve", AsCallback<Resolve>);
  DefineFunction(lock, binding, "readText", AsCallback<ReadText>);
  DefineFunction(lock, binding, "compile", AsCallback<Compile>);
}

}  // namespace bridge
