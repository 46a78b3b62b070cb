#ifndef FUZZERS_CASE_PRINTER_H_
#define FUZZERS_CASE_PRINTER_H_

#include <string>

#include "fuzzers/case/case.h"

namespace bridgefuzz {

// The canonical text, which parses back to an equal case.
std::string PrintCase(const Case& printed);

// "main  new a extended", for a line of `owner`.
std::string PrintOperation(const Case& owner, const Operation& operation);

// "schedule main:3 bg1"
std::string PrintSchedule(const Schedule& schedule);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_PRINTER_H_
