#include "base/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <mutex>
#include <ranges>
#include <reproc++/reproc.hpp>
#include <thread>
#include <tuple>
#include <utility>

#include "base/child_guard.h"
#include "base/errors.h"
#include "base/files.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/timeout.h"

extern "C" char** environ;

namespace bridgefuzz {
namespace {

constexpr reproc::milliseconds kPollInterval(Timeout::kPollInterval);
constexpr int kSignalBase = 128;

std::atomic<bool> interrupted = false;

Timeout TimeoutAt(Clock::time_point deadline) {
  return Timeout(std::chrono::duration<double>(deadline - Clock::now()).count());
}

}  // namespace

std::map<std::string, std::string> EnvironmentOf(const Launch& launch) {
  std::map<std::string, std::string> environment = launch.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view pair = *entry;
    const size_t equals = pair.find('=');
    environment.emplace(pair.substr(0, equals), pair.substr(equals + 1));
  }
  return environment;
}

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

Clock::time_point SecondsFromNow(double seconds) {
  return Clock::now() +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

void CatchInterrupts() {
  struct sigaction action = {};
  // `timeout` and CI runners signal a process and then its group, which is not a second request.
  action.sa_handler = [](int) {
    static std::atomic<time_t> first = 0;
    if (!interrupted.exchange(true)) first = time(nullptr);
    if (first != 0 && time(nullptr) > first + 1) _exit(3);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);

  // Writes to a dead worker, or past a limit on file size, then fail with an error. Unlike SIG_IGN,
  // a handler does not pass to children.
  action.sa_handler = [](int) {};
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);

  // reproc closes every possible descriptor in each child, and macOS allows only 256 at first.
  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::min<rlim_t>(files.rlim_max, 8192);
  setrlimit(RLIMIT_NOFILE, &files);
}

bool Interrupted() { return interrupted; }

void ThrowIfInterrupted() {
  if (Interrupted()) throw HarnessError("interrupted");
}

Process::Process(const Launch& launch, Wiring wiring, const std::filesystem::path& log)
    : child_(std::make_unique<reproc::process>()) {
  ThrowIfInterrupted();
  ChildGuard& guard = ChildGuard::Get();
  const std::map<std::string, std::string> environment = EnvironmentOf(launch);
  reproc::options options;
  options.env.behavior = reproc::env::empty;
  options.env.extra = environment;
  if (!launch.directory.empty()) options.working_directory = launch.directory.c_str();

  const int log_file =
      log.empty() ? -1 : open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (!log.empty() && log_file < 0) {
    throw HarnessError(fmt::format("cannot write {}: {}", log.string(), std::strerror(errno)));
  }
  const reproc::redirect to_log{reproc::redirect::handle_, log_file, nullptr, nullptr};
  auto& [in, out, err, parent, discard, file, path] = options.redirect;
  switch (wiring) {
    case Wiring::kInherited:
      parent = true;
      break;
    case Wiring::kLogged:
      in.type = reproc::redirect::discard;
      out = err = to_log;
      break;
    case Wiring::kPiped:
      err = to_log;
      break;
    case Wiring::kOutput:
      in.type = reproc::redirect::discard;
      break;
  }

  // Pipes get their close-on-exec flag a moment after they are made.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  const std::error_code error = child_->start(launch.arguments, options);
  if (log_file >= 0) close(log_file);
  if (error) {
    throw HarnessError(fmt::format("cannot start {}: {}", launch.arguments[0], error.message()));
  }
  guard.Add(child_->pid().first);
}

Process::~Process() {
  child_->stop({{reproc::stop::terminate, reproc::milliseconds(2000)},
                {reproc::stop::kill, reproc::milliseconds(2000)},
                {}});
  NoteReaped();
}

void Process::NoteReaped() {
  if (!std::exchange(reaped_, true)) ChildGuard::Get().Remove(child_->pid().first);
}

void Process::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto [written, error] =
        child_->write(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
    if (error) return;
    bytes.remove_prefix(written);
  }
}

void Process::CloseInput() { std::ignore = child_->close(reproc::stream::in); }

std::optional<std::string> Process::Read(Clock::time_point deadline) {
  for (Timeout timeout = TimeoutAt(deadline); !timeout.Expired();) {
    const auto [events, poll_error] = child_->poll(reproc::event::out, kPollInterval);
    ThrowIfInterrupted();
    if (poll_error == std::errc::broken_pipe) return "";
    if (poll_error || (events & reproc::event::out) == 0) continue;
    std::array<char, 65536> chunk;
    const auto [size, error] =
        child_->read(reproc::stream::out, reinterpret_cast<uint8_t*>(chunk.data()), chunk.size());
    return std::string(chunk.data(), error ? 0 : size);
  }
  return std::nullopt;
}

std::string Process::ReadAll() {
  std::string output;
  for (std::string chunk; !(chunk = *Read(Clock::time_point::max())).empty();) output += chunk;
  return output;
}

std::optional<int> Process::Wait(Clock::time_point deadline) {
  Timeout timeout = TimeoutAt(deadline);
  return Wait(timeout);
}

std::optional<int> Process::Wait(Timeout& timeout) {
  while (!timeout.Expired()) {
    const auto [status, error] = child_->wait(kPollInterval);
    if (!error) NoteReaped();
    ThrowIfInterrupted();
    if (!error) return status;
  }
  return std::nullopt;
}

int Process::WaitThroughInterrupts() {
  std::signal(SIGINT, SIG_IGN);
  return child_->wait(reproc::infinite).first;
}

void Process::Abort() {
  kill(child_->pid().first, SIGABRT);
  Wait(SecondsFromNow(20));
}

bool WasKilled(int status) {
  return std::ranges::count(std::array{SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGXFSZ, SIGXCPU},
                            status - kSignalBase) > 0;
}

int RunAttached(const Launch& launch) {
  return *Process(launch, Process::Wiring::kInherited).Wait();
}

std::string OutputOf(const Launch& launch) {
  Process process(launch, Process::Wiring::kOutput);
  std::string output = process.ReadAll();
  if (process.Wait() != 0) throw HarnessError("this failed: " + ShellCommand(launch.arguments));
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

Completed RunLogged(const Launch& launch, double timeout_seconds) {
  const ScratchFolder scratch;
  const std::filesystem::path log = scratch.path() / "log";
  Process process(launch, Process::Wiring::kLogged, log);
  Timeout timeout(timeout_seconds);
  const std::optional<int> status = process.Wait(timeout);
  if (!status) process.Abort();
  return {status.value_or(kSignalBase + SIGABRT), !status, ReadFile(log), timeout.seconds_waited()};
}

std::filesystem::path FindProgram(std::string_view name) {
  const char* variable = std::getenv("PATH");
  for (const auto folder : std::views::split(std::string_view(variable ? variable : ""), ':')) {
    auto path = std::filesystem::path(folder.begin(), folder.end()) / name;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

void ParallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::once_flag first_failure;
  std::exception_ptr failure;
  std::vector<std::thread> threads;
  while (threads.size() < std::min<size_t>(jobs, count)) {
    threads.emplace_back([&] {
      try {
        for (size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        next = count;
        std::call_once(first_failure, [&] { failure = std::current_exception(); });
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace bridgefuzz
