#ifndef OBJC_LAYER_INCLUDE_SDK_MACH_PORT_H_
#define OBJC_LAYER_INCLUDE_SDK_MACH_PORT_H_

// There are no ports, but programs tell threads apart by theirs.
typedef unsigned int mach_port_t;

#endif  // OBJC_LAYER_INCLUDE_SDK_MACH_PORT_H_
