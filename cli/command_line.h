#ifndef CLI_COMMAND_LINE_H_
#define CLI_COMMAND_LINE_H_

namespace bridgefuzz {

// Parses the arguments and runs the command that they name. Returns the exit code.
int RunCommandLine(int count, char** values);

}  // namespace bridgefuzz

#endif  // CLI_COMMAND_LINE_H_
