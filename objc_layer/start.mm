// Readies the layer as it loads. This file is linked last, so the others' classes are registered.

#import <Foundation/Foundation.h>

#include <cstdio>
#include <cstdlib>

#include "objc_layer/blocks.h"
#include "objc_layer/dispatch_objects.h"
#include "objc_layer/forwarding.h"
#include "objc_layer/foundation/one_time_allocations.h"
#include "objc_layer/gnu_runtime.h"
#include "objc_layer/locks.h"

extern "C" int _dispatch_get_main_queue_handle_4CF();
extern "C" const char* _Block_signature(void* block);

namespace objc_layer {
namespace {

bool InOneLibrary(const void* first, const void* second) {
  Dl_info first_info = {};
  Dl_info second_info = {};
  dladdr(first, &first_info);
  dladdr(second, &second_info);
  return first_info.dli_fbase == second_info.dli_fbase;
}

// The first definition of a name stands. GNUstep has part of a blocks runtime too. This runs ahead
// of the layer's modules, which libobjc would refuse with no word of the reason.
[[gnu::constructor(101)]] void CheckOrderOfLibraries() {
  if (InOneLibrary(dlsym(RTLD_DEFAULT, "__objc_exec_class"), &dispatch_objects) &&
      InOneLibrary(dlsym(RTLD_DEFAULT, "_Block_copy"), reinterpret_cast<void*>(_Block_signature))) {
    return;
  }
  std::fputs("objc: link libobjc_layer and libBlocksRuntime ahead of GNUstep and libobjc\n",
             stderr);
  std::_Exit(1);
}

void Start() {
  // Until it is told of a second thread, libobjc frees dispatch tables that others may be reading.
  objc_thread_add();
  StartBlocks();
  StartDispatchObjects();
  StartForwarding();
  StartLocks();
  ExemptOneTimeAllocations();
  _dispatch_get_main_queue_handle_4CF();  // Until it exists, work for the main queue wakes nobody.

  // So that no program's first use of these differs from the next.
  @autoreleasepool {
    [NSThread currentThread];
    for (const char* name : {"NSArray", "NSData", "NSDate", "NSDictionary", "NSException", "NSNull",
                             "NSNumber", "NSSet", "NSString"}) {
      [objc_lookUpClass(name) class];
    }
    // Otherwise the first NSXMLParser of another thread waits for the main thread to do this.
    [NSObject performSelector:@selector(_setupForGSXML)];
  }
  kCFBooleanTrue = (CFBooleanRef) @YES;
  kCFBooleanFalse = (CFBooleanRef) @NO;
  kCFNull = (CFNullRef)[NSNull null];
}

}  // namespace
}  // namespace objc_layer

@interface ObjcLayer : NSObject
@end

@implementation ObjcLayer

+ (void)load {
  objc_layer::Start();
}

@end
