// The strong references of ARC.

#include <Block.h>
#import <Foundation/NSObject.h>

#include <utility>

#include "objc_layer/entry_points.h"

id objc_retain(id object) { return [object retain]; }

void objc_release(id object) { [object release]; }

id objc_autorelease(id object) { return [object autorelease]; }

id objc_retainAutorelease(id object) { return [[object retain] autorelease]; }

id objc_retainBlock(id block) { return static_cast<id>(_Block_copy(block)); }

void objc_storeStrong(id* location, id object) {
  if (*location != object) [std::exchange(*location, [object retain]) release];
}

// ARC lets a runtime hand a result straight to its caller. Here it always goes through the pool.
extern "C" {
id objc_autoreleaseReturnValue(id object) { return [object autorelease]; }
id objc_retainAutoreleaseReturnValue(id object) { return objc_retainAutorelease(object); }
id objc_retainAutoreleasedReturnValue(id object) { return [object retain]; }
id objc_unsafeClaimAutoreleasedReturnValue(id object) { return object; }
}
