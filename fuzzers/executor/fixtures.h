#ifndef FUZZERS_EXECUTOR_FIXTURES_H_
#define FUZZERS_EXECUTOR_FIXTURES_H_

// The native objects of a case. Each writes its life to the ledger. Objective-C++ only.

#import <Foundation/Foundation.h>

#include <vector>

#include "fuzzers/model/observations.h"

@interface NSObject (FuzzName)
- (int)fuzzName;
- (void)fuzzReceive:(id)object;  // What a `selector()` argument names.
@end

@interface FuzzObject : NSObject <NSCopying> {
 @public
  std::vector<id>* owned_;  // Null until it owns something.
  bool has_hook_;
  int number_;
}
// The next one to be initialized takes this name.
+ (void)nameNext:(int)name;
+ (int)population;
// No metadata gives the type of its block.
+ (int)isBlock:(void (^)())block;
+ (void)reuseAddresses:(bool)reuse;

// Scripts override these.
- (id)initOverridden;
- (int)answer;
- (id)product:(int)name;
- (id)newProduct:(int)name;
- (int)runDeallocHook;  // Returns whether the case ran its operation.
@end

namespace bridgefuzz {

using NameBlock = int (^)();

// Each of these returns +1.
id NewFoundationObject(NameId name, Shape shape);
NameBlock NewBlock(NameId name);

// The block is on the stack. It enters the ledger if it is copied.
void WithStackBlock(NameId name, void (^visit)(NameBlock));
int BlockRetainCount(id block);

// What each platform supplies, so that addresses are reused in spite of ASan's quarantine.
id AllocateRecycled(Class fixture_class);
// For -dealloc. Returns true if it disposed of the object, so that the superclass must not.
bool Recycle(id object);

}  // namespace bridgefuzz

#endif  // FUZZERS_EXECUTOR_FIXTURES_H_
