// GNUstep has no frame pointers, so a suppression could name only the whole library, and would hide
// every leaked string or array. Instead, LSan is switched off for the length of each +initialize.

#include "objc_layer/foundation/one_time_allocations.h"

#import <Foundation/Foundation.h>

#include "objc_layer/foundation/replaced.h"
#include "objc_layer/sanitizers.h"

namespace objc_layer {

void ExemptOneTimeAllocations() {
  if (__lsan_disable == nullptr) return;
  const SEL selector = @selector(initialize);
  for (const Class cls : gnu::AllClasses()) {
    for (auto* list = gnu::RecordOf(cls)->metaclass->methods; list != nullptr; list = list->next) {
      for (auto& method : gnu::ItemsOf(list)) {
        if (!sel_isEqual(method_getName(reinterpret_cast<Method>(&method)), selector)) continue;
        // libobjc looks for this method in the list, and not in a dispatch table.
        const IMP original = method.implementation;
        method.implementation = imp_implementationWithBlock(^(id receiver) {
          const LeakExemption exemption;
          @autoreleasepool {
            Call<void>(original, receiver, selector);
          }
        });
      }
    }
  }
}

}  // namespace objc_layer
