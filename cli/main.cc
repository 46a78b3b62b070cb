#include <exception>

#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/process.h"
#include "reports/errors.h"

int main(int count, char** values) {
  bridgefuzz::CatchInterrupts();
  try {
    return bridgefuzz::RunCommandLine(count, values);
  } catch (const bridgefuzz::InputError& error) {
    bridgefuzz::Note("bridgefuzz: " + std::string(error.what()));
    return 2;
  } catch (const std::exception& error) {
    bridgefuzz::Note("bridgefuzz: " + std::string(error.what()));
    return 3;
  }
}
