#include "bridges/builtin/line_allocations.h"

#if __has_feature(address_sanitizer) && !defined(__APPLE__)

#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace bridgefuzz {
namespace {

// The latest, with their bits inverted so that LSan does not take them for references.
std::array<std::atomic<uintptr_t>, 1U << 14U> noted_allocations;
std::atomic<size_t> allocations_noted;

}  // namespace

void BeginNotingAllocations() {
  [[maybe_unused]] static const int installed = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void* memory, size_t /*size*/) {
        noted_allocations[allocations_noted++ % noted_allocations.size()].store(
            ~reinterpret_cast<uintptr_t>(memory), std::memory_order_relaxed);
      },
      [](const volatile void* /*memory*/) {});
  allocations_noted = 0;
}

void PardonNotedAllocations() {
  for (size_t i = std::min(allocations_noted.exchange(0), noted_allocations.size()); i-- > 0;)
    __lsan_ignore_object(reinterpret_cast<void*>(~noted_allocations[i]));
}

}  // namespace bridgefuzz

#else

void bridgefuzz::BeginNotingAllocations() {}
void bridgefuzz::PardonNotedAllocations() {}

#endif
