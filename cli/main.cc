#include "cli/command_line.h"

int main(int count, char** values) { return bridgefuzz::RunCommandLine(count, values); }
