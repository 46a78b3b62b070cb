#ifndef BRIDGES_BUILTIN_SITES_H_
#define BRIDGES_BUILTIN_SITES_H_

#include <span>

#include "bridges/bridge.h"

namespace bridgefuzz {

// The innermost of these return addresses that is in a line which the project's authors wrote.
Site SiteAmong(std::span<void* const> addresses);

}  // namespace bridgefuzz

#endif  // BRIDGES_BUILTIN_SITES_H_
