#include "base/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <mutex>
#include <optional>
#include <string>

#include "base/text.h"

namespace bridgefuzz {
namespace {

std::mutex console_mutex;
bool live_line = false;
std::optional<std::chrono::steady_clock::time_point> last_plain_line;

void EraseLiveLine() {
  if (live_line) std::fputs("\r\033[K", stderr);
  live_line = false;
}

void WriteLine(FILE* stream, std::string_view text) {
  const std::scoped_lock lock(console_mutex);
  EraseLiveLine();
  std::fprintf(stream, text.ends_with('\n') ? "%s" : "%s\n", Printable(text).c_str());
  std::fflush(stream);
}

}  // namespace

void Print(std::string_view text) { WriteLine(stdout, text); }

void Note(std::string_view text) { WriteLine(stderr, text); }

void ShowProgress(std::string_view text) {
  const std::scoped_lock lock(console_mutex);
  if (winsize window = {}; ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0) {
    const size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;
    std::fprintf(stderr, "\r\033[K%s", Printable(text.substr(0, width)).c_str());
    live_line = true;
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (last_plain_line && now - *last_plain_line < std::chrono::seconds(10)) return;
  last_plain_line = now;
  std::fprintf(stderr, "%s\n", Printable(text).c_str());
}

void EndProgress() {
  const std::scoped_lock lock(console_mutex);
  EraseLiveLine();
  last_plain_line.reset();
}

}  // namespace bridgefuzz
