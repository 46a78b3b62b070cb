#ifndef OBJC_LAYER_INCLUDE_SDK_OS_LOG_H_
#define OBJC_LAYER_INCLUDE_SDK_OS_LOG_H_

// Every log is disabled: a message's arguments are evaluated, and nothing is written.

#include <objc/objc.h>
#include <os/base.h>
#include <os/object.h>

OS_OBJECT_DECL_CLASS(os_log);

OS_ENUM(os_log_type, uint8_t, OS_LOG_TYPE_DEFAULT = 0x00, OS_LOG_TYPE_INFO = 0x01,
        OS_LOG_TYPE_DEBUG = 0x02, OS_LOG_TYPE_ERROR = 0x10, OS_LOG_TYPE_FAULT = 0x11);

// There is one log, which never dies.
OBJC_EXPORT OS_OBJECT_RETURNS_RETAINED os_log_t os_log_create(const char* subsystem,
                                                              const char* category);
#define OS_LOG_DEFAULT os_log_create("", "")
#define OS_LOG_DISABLED OS_LOG_DEFAULT

OS_INLINE bool os_log_type_enabled(__unused os_log_t log, __unused os_log_type_t type) {
  return false;
}
#define os_log_info_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_INFO)
#define os_log_debug_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_DEBUG)

OS_INLINE void os_log_with_type(__unused os_log_t log, __unused os_log_type_t type,
                                __unused const char* format, ...) {}
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)

#endif  // OBJC_LAYER_INCLUDE_SDK_OS_LOG_H_
