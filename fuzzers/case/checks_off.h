#ifndef FUZZERS_CASE_CHECKS_OFF_H_
#define FUZZERS_CASE_CHECKS_OFF_H_

#include <string>
#include <vector>

#include "fuzzers/case/check.h"
#include "fuzzers/case/contract.h"

namespace bridgefuzz {

struct Omission {
  CheckName check;
  std::string reason;
};

// The checks, or parts of them, that cannot fire under the contract.
std::vector<Omission> ChecksOff(const Contract& contract);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CHECKS_OFF_H_
