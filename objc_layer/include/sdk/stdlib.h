#ifndef OBJC_LAYER_INCLUDE_SDK_STDLIB_H_
#define OBJC_LAYER_INCLUDE_SDK_STDLIB_H_

#include <stdint.h>
#include_next <stdlib.h>

__BEGIN_DECLS
// glibc has these from 2.36.
uint32_t arc4random(void) __THROW;
uint32_t arc4random_uniform(uint32_t limit) __THROW;
void arc4random_buf(void* bytes, size_t size) __THROW;

const char* getprogname(void);
__END_DECLS

static __inline__ void* reallocf(void* old, size_t size) {
  void* moved = realloc(old, size);
  if (moved == NULL && size > 0) free(old);
  return moved;
}

#endif  // OBJC_LAYER_INCLUDE_SDK_STDLIB_H_
