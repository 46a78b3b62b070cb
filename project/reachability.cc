#include "project/reachability.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <unordered_set>

namespace bridgefuzz {
namespace {

// It reads padding, and what other threads may be writing.
[[clang::no_sanitize("address", "thread")]] void AddWords(const void* memory, size_t size,
                                                          std::vector<const void*>& found) {
  constexpr uintptr_t kWord = sizeof(void*);
  const auto begin = reinterpret_cast<uintptr_t>(memory);
  for (uintptr_t at = (begin + kWord - 1) / kWord * kWord; at + kWord <= begin + size;
       at += kWord) {
    const void* const word = *reinterpret_cast<const void* const*>(at);
    if (word != nullptr) found.push_back(word);
  }
}

// The bridge's objects lead into V8, and from there to everything. A table of functions or a class
// that is in this executable gives one away.
bool IsOfBridge(std::span<const void* const> words) {
  const auto base_of = [](const void* address) {
    Dl_info info = {};
    return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
  };
  static const void* const executable = base_of(reinterpret_cast<void*>(&IsOfBridge));
  return std::ranges::count(words.first(std::min<size_t>(words.size(), 3)), executable, base_of) >
         0;
}

}  // namespace

std::optional<std::set<const void*>> ReachableAmong(const std::vector<const void*>& objects,
                                                    std::vector<const void*> roots,
                                                    std::span<const std::byte> variables) {
  static const auto begin_of = reinterpret_cast<const void* (*)(const void*)>(
      dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_begin"));
  static const auto size_of = reinterpret_cast<size_t (*)(const volatile void*)>(
      dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size"));
  if (begin_of == nullptr || size_of == nullptr) return std::nullopt;

  AddWords(variables.data(), variables.size(), roots);
  std::unordered_set<const void*> seen = {nullptr};
  while (!roots.empty()) {
    const void* const allocation = begin_of(roots.back());
    roots.pop_back();
    if (!seen.insert(allocation).second) continue;
    // Another thread may unmap a larger one at any time.
    constexpr size_t kLargest = size_t{64} << 10;
    std::vector<const void*> words;
    if (const size_t size = size_of(allocation); size <= kLargest)
      AddWords(allocation, size, words);
    if (!IsOfBridge(words)) roots.insert(roots.end(), words.begin(), words.end());
  }
  std::set<const void*> reached;
  for (const void* object : objects) {
    if (seen.contains(begin_of(object))) reached.insert(object);
  }
  return reached;
}

}  // namespace bridgefuzz
