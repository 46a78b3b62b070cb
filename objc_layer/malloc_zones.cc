#include <dlfcn.h>
#include <malloc/malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

// Null unless the program has a sanitizer's allocator.
extern "C" [[gnu::weak]] const void* __sanitizer_get_allocated_begin(const void* pointer);

struct _malloc_zone_t {};

namespace objc_layer {
namespace {

// glibc does not say what it has allocated, so this rules out what else a word is likely to be.
bool MayBeInHeap(const void* pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  unsigned char resident = 0;
  if (mincore(reinterpret_cast<void*>(address - address % getpagesize()), 1, &resident) != 0) {
    return false;
  }
  Dl_info library = {};
  const auto top = reinterpret_cast<uintptr_t>(pthread_get_stackaddr_np(pthread_self()));
  return dladdr(pointer, &library) == 0 && top - address > pthread_get_stacksize_np(pthread_self());
}

}  // namespace
}  // namespace objc_layer

malloc_zone_t* malloc_default_zone() {
  static malloc_zone_t zone;
  return &zone;
}

malloc_zone_t* malloc_zone_from_ptr(const void* pointer) {
  const bool in_heap = __sanitizer_get_allocated_begin != nullptr
                           ? __sanitizer_get_allocated_begin(pointer) != nullptr
                           : objc_layer::MayBeInHeap(pointer);
  return in_heap ? malloc_default_zone() : nullptr;
}
