#ifndef BASE_CONSOLE_H_
#define BASE_CONSOLE_H_

// Results go to standard output, and everything else to standard error. Any thread may call these.

#include <string_view>

namespace bridgefuzz {

// Each ends the line.
void Print(std::string_view text);
void Note(std::string_view text);

// One live line on a terminal. Elsewhere a plain line, at first and then every ten seconds.
void ShowProgress(std::string_view text);
void EndProgress();

}  // namespace bridgefuzz

#endif  // BASE_CONSOLE_H_
