#ifndef SUPERVISOR_SUITES_PACKAGE_H_
#define SUPERVISOR_SUITES_PACKAGE_H_

#include "supervisor/options.h"

namespace bridgefuzz {

// Writes an archive that fuzzes and replays without a checkout or a toolchain, where -o or --out
// says.
void WritePackage(const Options& options);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_SUITES_PACKAGE_H_
