#ifndef OBJC_LAYER_INCLUDE_SDK_PTHREAD_H_
#define OBJC_LAYER_INCLUDE_SDK_PTHREAD_H_

#include <mach/port.h>
#include_next <pthread.h>
#include <stdint.h>
#include <sys/qos.h>

#define PTHREAD_RECURSIVE_MUTEX_INITIALIZER PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP
#define PTHREAD_ERRORCHECK_MUTEX_INITIALIZER PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP

// Darwin's takes only a name, for the calling thread. Portable code passes glibc's two arguments.
#define pthread_setname_np(first, ...)                                    \
  pthread_setname_np(__SDK_SECOND(__VA_OPT__(, first), pthread_self(), ), \
                     __SDK_SECOND(__VA_OPT__(, __VA_ARGS__), first, ))

__BEGIN_DECLS
int pthread_main_np(void);
void* pthread_get_stackaddr_np(pthread_t thread);
size_t pthread_get_stacksize_np(pthread_t thread);
// A null thread is the caller.
int pthread_threadid_np(pthread_t thread, uint64_t* number);
mach_port_t pthread_mach_thread_np(pthread_t thread);
__END_DECLS

#endif  // OBJC_LAYER_INCLUDE_SDK_PTHREAD_H_
