// What the modules of ../module.modulemap hold.

#import <Foundation/Foundation.h>
#include <libkern/OSAtomic.h>
#include <mach/mach_time.h>
#include <objc/message.h>
#include <objc/objc-sync.h>
#include <os/lock.h>
#include <os/log.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/time.h>
