#ifndef BASE_PROCESS_H_
#define BASE_PROCESS_H_

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reproc {
class process;  // NOLINT(readability-identifier-naming): reproc's own name.
}

namespace bridgefuzz {

class Timeout;

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start);
Clock::time_point SecondsFromNow(double seconds);

// Ctrl-C, SIGTERM and SIGHUP then only set a flag, so that a run can save its results. A second
// one ends the process.
void CatchInterrupts();
bool Interrupted();
void ThrowIfInterrupted();

struct Launch {
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment = {};  // Overrides ours.
  std::filesystem::path directory = {};
};

// Ours, with the launch's own variables.
std::map<std::string, std::string> EnvironmentOf(const Launch& launch);

// A child process, which outlives neither this object nor this process. Statuses are 128 + N for
// signal N. A deadline is put off by as long as this process is paused while it waits; see Timeout.
class Process {
 public:
  enum class Wiring : uint8_t {
    kInherited,
    kLogged,  // No input; both outputs go to the log.
    kPiped,   // Input and output are pipes; standard error goes to the log.
    kOutput,  // No input; output is a pipe; standard error is ours.
  };

  // Throws HarnessError if it cannot start.
  Process(const Launch& launch, Wiring wiring, const std::filesystem::path& log = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // A dead child loses what is written, and Read() tells of its death.
  void Write(std::string_view bytes);
  void CloseInput();

  // Empty at the end of the output, and nothing at the deadline. Throws if interrupted, as Wait()
  // does.
  std::optional<std::string> Read(Clock::time_point deadline);
  std::string ReadAll();
  std::optional<int> Wait(Clock::time_point deadline = Clock::time_point::max());
  std::optional<int> Wait(Timeout& timeout);
  // For a child that handles Ctrl-C itself.
  int WaitThroughInterrupts();

  // Makes a sanitizer print the stack, and waits for the end.
  void Abort();

 private:
  void NoteReaped();

  std::unique_ptr<reproc::process> child_;
  bool reaped_ = false;
};

// Whether someone else ended the process, such as the kernel when memory ran out.
bool WasKilled(int status);

// Runs it to its end, with our input and output.
int RunAttached(const Launch& launch);

// Its output, without the last newline. Throws HarnessError unless it succeeds.
std::string OutputOf(const Launch& launch);

struct Completed {
  int status = 0;
  bool timed_out = false;
  std::string log;
  double seconds_waited = 0;  // Without pauses, as for the timeout.
};
Completed RunLogged(const Launch& launch, double timeout_seconds);

// Empty if it is not on PATH.
std::filesystem::path FindProgram(std::string_view name);

// Calls `work(i)` for each i below `count`, on up to `jobs` threads. After an exception it starts
// no more, and throws the first one.
void ParallelFor(size_t count, unsigned jobs, const std::function<void(size_t)>& work);

}  // namespace bridgefuzz

#endif  // BASE_PROCESS_H_
