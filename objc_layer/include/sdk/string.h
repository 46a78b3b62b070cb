#ifndef OBJC_LAYER_INCLUDE_SDK_STRING_H_
#define OBJC_LAYER_INCLUDE_SDK_STRING_H_

#include_next <string.h>

__BEGIN_DECLS
// glibc has these two from 2.38.
size_t strlcpy(char* to, const char* from, size_t capacity) __THROW;
size_t strlcat(char* to, const char* from, size_t capacity) __THROW;
__END_DECLS

#endif  // OBJC_LAYER_INCLUDE_SDK_STRING_H_
