#ifndef REPORTS_ORIGIN_H_
#define REPORTS_ORIGIN_H_

// What a stored report tells a reader who was not there: what ran, and where its commands work.

#include <string>

#include "reports/report.h"

namespace bridgefuzz {

// "ios/bridgefuzz.json at commit 3f2a91c04d11 (modified)". Empty if there was no project.
std::string DescribeProject(const Environment& environment);

// "Commands run from the project's folder, which was /src/app"
std::string DescribeHome(const Home& home);

}  // namespace bridgefuzz

#endif  // REPORTS_ORIGIN_H_
