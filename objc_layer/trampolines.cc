// Blocks as methods. A trampoline moves the receiver over the selector, puts its block in front and
// jumps to the block's function. Each is a copy of a few instructions in send_ARCHITECTURE.S.

#include <Block.h>
#include <objc/runtime.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

#include "objc_layer/gnu_runtime.h"

namespace objc_layer {

struct Trampoline {
  char instructions[24];
  void** block;
};

extern "C" [[gnu::visibility("hidden")]] const Trampoline block_trampoline, block_trampoline_stret;
extern "C" bool _Block_use_stret(void* block);

namespace {

// Guarded by the runtime's lock.
struct Trampolines {
  static Trampolines& Get() {
    static auto* const trampolines = new Trampolines();
    return *trampolines;
  }

  struct Use {
    void* block;
    bool stret;
  };

  void AddPage(bool stret) {
    const size_t size = getpagesize();
    auto* page = static_cast<Trampoline*>(
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    Require(page != MAP_FAILED);
    // UBSan reads what is in front of a function, so the first place stays empty.
    for (Trampoline& each : std::span(page, size / sizeof(Trampoline)).subspan(1)) {
      const auto method = reinterpret_cast<IMP>(&each);
      each = stret ? block_trampoline_stret : block_trampoline;
      each.block = &(uses[method] = {nullptr, stret}).block;
      unused[stret ? 1 : 0].push_back(method);
    }
    Require(mprotect(page, size, PROT_READ | PROT_EXEC) == 0);
    __builtin___clear_cache(page->instructions, page->instructions + size);
  }

  static void Require(bool succeeded) {
    if (succeeded) return;
    std::perror("imp_implementationWithBlock");
    std::abort();
  }

  std::map<IMP, Use> uses;
  std::array<std::vector<IMP>, 2> unused;
};

}  // namespace
}  // namespace objc_layer

IMP imp_implementationWithBlock(id block) {
  void* copy = _Block_copy(block);
  const bool stret = objc_layer::_Block_use_stret(copy);
  const objc_layer::gnu::RuntimeLock lock;
  auto& trampolines = objc_layer::Trampolines::Get();
  std::vector<IMP>& unused = trampolines.unused[stret ? 1 : 0];
  if (unused.empty()) trampolines.AddPage(stret);
  const IMP method = unused.back();
  unused.pop_back();
  trampolines.uses.at(method).block = copy;
  return method;
}

id imp_getBlock(IMP method) {
  const objc_layer::gnu::RuntimeLock lock;
  const auto& uses = objc_layer::Trampolines::Get().uses;
  return uses.contains(method) ? static_cast<id>(uses.at(method).block) : nil;
}

BOOL imp_removeBlock(IMP method) {
  void* block = nullptr;
  {
    const objc_layer::gnu::RuntimeLock lock;
    if (imp_getBlock(method) == nil) return NO;
    auto& trampolines = objc_layer::Trampolines::Get();
    auto& use = trampolines.uses.at(method);
    block = std::exchange(use.block, nullptr);
    trampolines.unused[use.stret ? 1 : 0].push_back(method);
  }
  _Block_release(block);
  return YES;
}
