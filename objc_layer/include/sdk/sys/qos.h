#ifndef OBJC_LAYER_INCLUDE_SDK_SYS_QOS_H_
#define OBJC_LAYER_INCLUDE_SDK_SYS_QOS_H_

// Classes of service. libdispatch takes them, but they change no thread's priority.

typedef enum : unsigned int {
  QOS_CLASS_USER_INTERACTIVE = 0x21,
  QOS_CLASS_USER_INITIATED = 0x19,
  QOS_CLASS_DEFAULT = 0x15,
  QOS_CLASS_UTILITY = 0x11,
  QOS_CLASS_BACKGROUND = 0x09,
  QOS_CLASS_UNSPECIFIED = 0x00,
} qos_class_t;

#define QOS_MIN_RELATIVE_PRIORITY (-15)

static __inline__ qos_class_t qos_class_self(void) { return QOS_CLASS_DEFAULT; }
static __inline__ qos_class_t qos_class_main(void) { return QOS_CLASS_DEFAULT; }

#endif  // OBJC_LAYER_INCLUDE_SDK_SYS_QOS_H_
