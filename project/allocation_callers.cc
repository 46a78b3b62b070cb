// Keeps a project's functions in the stack of each allocation that they cause.
//
// ASan finds that stack by frame pointers. GNUstep, libdispatch and most other libraries keep none,
// so the stack ends in them or skips their caller, and every leaked object looks the same to LSan.
// ASan's other unwinder, which reads unwind tables, is too slow for all that V8 allocates. So this
// uses the tables only where a project may be the cause, and then has ASan take the stack anew from
// a chain of frames that it lays out itself. reports/stack_trace.cc reads the result.
//
// Only LSan needs this, which macOS lacks.

#if __has_feature(address_sanitizer) && !defined(__APPLE__)

#include <link.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sys/auxv.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "project/project.h"

// ASan would move such a function's variables off the real stack, and they run for each allocation.
#define UNINSTRUMENTED [[clang::no_sanitize("address", "undefined")]]

namespace bridgefuzz {
namespace {

constexpr size_t kMostCallers = 10;
constexpr size_t kMostFoundFrames = 30;  // As ASan's malloc_context_size.
constexpr size_t kMostUnwoundFrames = 64;

// ASan hands out each return address less this, so that it is inside the call.
#ifdef __aarch64__
constexpr uintptr_t kIntoCall = 4;
#else
constexpr uintptr_t kIntoCall = 1;
#endif

// They allocate often, and not for a project.
constexpr auto kBusyLibraries =
    std::to_array<std::string_view>({"libnode", "libv8", "libstdc++", "libfuzz_fixtures"});

struct CodeRange {
  bool Holds(uintptr_t address) const { return begin <= address && address < end; }

  uintptr_t begin = 0;
  uintptr_t end = 0;
};

struct Modules {
  CodeRange program;
  CodeRange project;
  std::vector<CodeRange> passed_over;  // What these allocate keeps its stack.
};

int NoteModule(dl_phdr_info* module, size_t /*size*/, void* context) {
  Modules& modules = *static_cast<Modules*>(context);
  const std::string_view path = module->dlpi_name;
  const std::string_view file = path.substr(path.rfind('/') + 1);
  CodeRange range{UINTPTR_MAX, 0};
  for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    range.begin = std::min<uintptr_t>(range.begin, module->dlpi_addr + segment.p_vaddr);
    range.end = module->dlpi_addr + segment.p_vaddr + segment.p_memsz;
  }
  const bool is_program = modules.program.end == 0;  // It comes first.
  if (is_program) modules.program = range;
  if (file == kProjectLibrary) modules.project = range;
  // LSan excuses what the dynamic linker allocates, and knows that by the stack's second frame.
  if (is_program || module->dlpi_addr == getauxval(AT_BASE) ||
      std::ranges::any_of(kBusyLibraries, [file](auto name) { return file.starts_with(name); })) {
    modules.passed_over.push_back(range);
  }
  return 0;
}

// Null until the project's library has been loaded. Never destroyed, as threads outlive main().
const Modules* LoadedModules() {
  static std::atomic<const Modules*> loaded;
  static std::atomic<uint64_t> loads_seen;
  if (const Modules* modules = loaded) return modules;
  const auto has_news = [](dl_phdr_info* module, size_t /*size*/, void* /*context*/) {
    return loads_seen.exchange(module->dlpi_adds) != module->dlpi_adds ? 1 : -1;
  };
  if (dl_iterate_phdr(has_news, nullptr) < 0) return nullptr;
  Modules modules;
  dl_iterate_phdr(NoteModule, &modules);
  if (modules.project.end != 0) loaded = new Modules(std::move(modules));
  return loaded;
}

// What a frame pointer points to, on x86-64 and on AArch64.
struct FrameRecord {
  const FrameRecord* caller;
  uintptr_t return_address;
};

struct Walk {
  const Modules& modules;
  FrameRecord* chain;
  size_t callers = 0;
  size_t frames = 0;
  bool has_left_program = false;
};

// The allocator is in the program, and so is the bridge, beyond which no caller is the cause.
UNINSTRUMENTED _Unwind_Reason_Code NoteFrame(_Unwind_Context* frame, void* context) {
  Walk& walk = *static_cast<Walk*>(context);
  const uintptr_t address = _Unwind_GetIP(frame);
  const bool in_program = walk.modules.program.Holds(address);
  if (in_program && walk.has_left_program) return _URC_END_OF_STACK;
  walk.has_left_program = !in_program;
  if (walk.modules.project.Holds(address)) {
    // Of a deeper stack, the innermost and the outermost tell most.
    if (walk.callers < kMostCallers) ++walk.callers;
    walk.chain[walk.callers - 1].return_address = address;
  }
  return ++walk.frames < kMostUnwoundFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// A return address in a function of this name.
[[gnu::noinline]] uintptr_t EndOfAllocationCallers() {
  const auto own = []() __attribute__((noinline)) { return __builtin_return_address(0); };
  void* volatile address = own();  // No tail call.
  return reinterpret_cast<uintptr_t>(address);
}

// ASan follows this function's frame record, which leads into `chain` for the length of the call.
// It expects each record to be further up the stack than the last.
[[gnu::noinline]] UNINSTRUMENTED void RecordAllocationCallersFrom(void* memory,
                                                                  const FrameRecord* chain) {
  auto* own = static_cast<volatile FrameRecord*>(__builtin_frame_address(0));
  const FrameRecord* const caller = own->caller;
  own->caller = chain;
  __asan_update_allocation_context(memory);
  own->caller = caller;
}

[[gnu::noinline]] UNINSTRUMENTED void RecordAllocationCallers(void* memory,
                                                              const Modules& modules) {
  std::array<void*, kMostFoundFrames> found;
  const size_t count = __asan_get_alloc_stack(memory, found.data(), found.size(), nullptr);
  if (count < 2) return;
  for (const CodeRange& range : modules.passed_over) {
    if (range.Holds(reinterpret_cast<uintptr_t>(found[1]))) return;
  }

  std::array<FrameRecord, kMostCallers + 1 + kMostFoundFrames> chain;
  Walk walk{modules, chain.data()};
  _Unwind_Backtrace(NoteFrame, &walk);
  if (walk.callers == 0) return;
  size_t length = walk.callers;
  chain[length++].return_address = EndOfAllocationCallers();
  for (size_t i = 0; i < count; ++i) {
    chain[length++].return_address = reinterpret_cast<uintptr_t>(found[i]) + kIntoCall;
  }
  for (size_t i = 0; i < length; ++i) chain[i].caller = i + 1 < length ? &chain[i + 1] : nullptr;
  RecordAllocationCallersFrom(memory, chain.data());
}

UNINSTRUMENTED void OnAllocation(const volatile void* memory, size_t /*size*/) {
  static thread_local bool is_busy = false;  // This allocates too.
  if (std::exchange(is_busy, true)) return;
  if (const Modules* modules = LoadedModules()) {
    RecordAllocationCallers(const_cast<void*>(memory), *modules);
  }
  is_busy = false;
}

[[gnu::constructor]] void WatchAllocations() {
  if (std::getenv(kProjectBuildVariable) == nullptr) return;
  __sanitizer_install_malloc_and_free_hooks(OnAllocation, [](const volatile void* /*memory*/) {});
}

}  // namespace
}  // namespace bridgefuzz

#endif
