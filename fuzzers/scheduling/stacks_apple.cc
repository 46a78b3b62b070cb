// The kernel refuses to signal libdispatch's threads, so each thread is suspended and read instead.

#include <mach-o/dyld.h>
#include <mach-o/loader.h>
#include <mach/mach.h>
#include <pthread.h>

#include <span>

#include "fuzzers/scheduling/frame_chain.h"
#include "fuzzers/scheduling/stacks.h"

namespace bridgefuzz {
namespace {

[[clang::disable_sanitizer_instrumentation]] bool ReadRegisters(thread_act_t thread,
                                                                StoppedAt& stop) {
#if defined(__x86_64__)
  x86_thread_state64_t state;
  mach_msg_type_number_t count = x86_THREAD_STATE64_COUNT;
  if (thread_get_state(thread, x86_THREAD_STATE64, reinterpret_cast<thread_state_t>(&state),
                       &count) != KERN_SUCCESS) {
    return false;
  }
  stop = {.instruction = state.__rip, .frame = state.__rbp, .link = 0};
#else
  arm_thread_state64_t state;
  mach_msg_type_number_t count = ARM_THREAD_STATE64_COUNT;
  if (thread_get_state(thread, ARM_THREAD_STATE64, reinterpret_cast<thread_state_t>(&state),
                       &count) != KERN_SUCCESS) {
    return false;
  }
  stop = {.instruction = arm_thread_state64_get_pc(state),
          .frame = arm_thread_state64_get_fp(state),
          .link = arm_thread_state64_get_lr(state)};
#endif
  return true;
}

[[clang::disable_sanitizer_instrumentation]] bool ReadThroughKernel(uintptr_t address,
                                                                    FrameRecord& record) {
  vm_size_t size = 0;
  return vm_read_overwrite(mach_task_self(), address, sizeof record,
                           reinterpret_cast<vm_address_t>(&record), &size) == KERN_SUCCESS;
}

[[clang::disable_sanitizer_instrumentation]] size_t ReadStack(thread_act_t thread, void** frames) {
  if (thread_suspend(thread) != KERN_SUCCESS) return 0;
  StoppedAt stop;
  const size_t count =
      ReadRegisters(thread, stop) ? WalkFrameChain(stop, ReadThroughKernel, frames, kMaxFrames) : 0;
  thread_resume(thread);
  return count;
}

bool HasCodeAt(const mach_header_64& header, uintptr_t offset) {
  const auto* next = reinterpret_cast<const char*>(&header + 1);
  for (uint32_t i = 0; i < header.ncmds; ++i) {
    const auto* command = reinterpret_cast<const load_command*>(next);
    next += command->cmdsize;
    if (command->cmd != LC_SEGMENT_64) continue;
    const auto* segment = reinterpret_cast<const segment_command_64*>(command);
    if ((segment->initprot & VM_PROT_EXECUTE) != 0)
      return offset - segment->vmaddr < segment->vmsize;
  }
  return false;
}

}  // namespace

std::vector<ThreadStack> ReadOtherStacks() {
  thread_act_array_t threads = nullptr;
  mach_msg_type_number_t count = 0;
  if (task_threads(mach_task_self(), &threads, &count) != KERN_SUCCESS) return {};
  std::vector<ThreadStack> stacks;
  for (const thread_act_t thread : std::span(threads, count)) {
    if (thread != pthread_mach_thread_np(pthread_self())) {
      std::vector<void*> frames(kMaxFrames);
      frames.resize(ReadStack(thread, frames.data()));
      stacks.push_back({thread, frames});
    }
    mach_port_deallocate(mach_task_self(), thread);
  }
  vm_deallocate(mach_task_self(), reinterpret_cast<vm_address_t>(threads),
                count * sizeof(*threads));
  return stacks;
}

// dladdr() would also search the image's symbols, of which V8's has a hundred thousand.
std::optional<CodeAddress> Locate(const void* instruction) {
  const auto address = reinterpret_cast<uintptr_t>(instruction);
  for (uint32_t image = 0; image < _dyld_image_count(); ++image) {
    // A program is linked at 4 GiB, so its offsets do not count from its header.
    const uintptr_t offset = address - static_cast<uintptr_t>(_dyld_get_image_vmaddr_slide(image));
    const auto* header = reinterpret_cast<const mach_header_64*>(_dyld_get_image_header(image));
    if (header != nullptr && HasCodeAt(*header, offset))
      return CodeAddress{_dyld_get_image_name(image), offset};
  }
  return std::nullopt;
}

}  // namespace bridgefuzz
