#include "fuzzers/executor/fixtures.h"

#include <Block.h>
#include <objc/runtime.h>

#include <atomic>
#include <cstdint>
#include <string>

#include "fuzzers/executor/ledger.h"
#include "fuzzers/executor/native_side.h"
#include "fuzzers/executor/tracking.h"
#include "fuzzers/scheduling/scheduler.h"
#include "sanitizers/annotations.h"

using bridgefuzz::Ledger;
using Call = bridgefuzz::LedgerEntry::Kind;

namespace {

thread_local int next_name = bridgefuzz::kStranger;
std::atomic<int> population;
std::atomic<bool> reuses_addresses;

void Reach(std::string_view point) { bridgefuzz::Scheduler::Get().Reach(point); }

}  // namespace

@interface NSObject (FuzzWeakReference)
- (BOOL)retainWeakReference;
@end

@implementation NSObject (FuzzName)
- (int)fuzzName {
  return Ledger::Get().NameOf(self);
}
- (void)fuzzReceive:(id)object {
  (void)object;
}
@end

@implementation FuzzObject

+ (void)nameNext:(int)name {
  next_name = name;
}

+ (int)isBlock:(void (^)())block {
  return block == nullptr ? 0 : 1;
}

+ (int)population {
  return population;
}

+ (void)reuseAddresses:(bool)reuse {
  reuses_addresses = reuse;
}

+ (id)allocWithZone:(NSZone*)zone {
  population.fetch_add(1, std::memory_order_relaxed);  // Any other order would hide races.
  return reuses_addresses ? bridgefuzz::AllocateRecycled(self) : [super allocWithZone:zone];
}

+ (id)result {
  return [[[self alloc] init] autorelease];
}

+ (id)retainedResult {
  return [[self alloc] init];
}

+ (id)copyNamed:(int)name {
  return [static_cast<id>(Ledger::Get().AddressOf(name)) retain];
}

- (id)init {
  self = [super init];
  if (next_name != bridgefuzz::kStranger) Ledger::Get().Track(self, next_name);
  next_name = bridgefuzz::kStranger;
  return self;
}

- (id)initOverridden {
  return [self init];
}

- (id)initSwapping {
  Class own_class = [self class];
  [self release];
  return [[own_class alloc] init];
}

- (id)initFailing {
  [[self init] release];
  return nil;
}

- (id)initSharing:(int)name {
  [self release];
  return [FuzzObject copyNamed:name];
}

- (id)copyWithZone:(NSZone*)zone {
  return [[[self class] allocWithZone:zone] init];
}

- (int)number {
  return number_;
}

- (void)setNumber:(int)number {
  number_ = number;
}

- (int)answer {
  return [self fuzzName];
}

- (id)product:(int)name {
  (void)name;
  return nil;
}

- (id)newProduct:(int)name {
  (void)name;
  return nil;
}

- (id)retain {
  Reach("fixture-retain");
  sanitizers::CheckAlive(self);
  Ledger::Get().RecordCall(self, Call::kRetained);
  return [super retain];
}

- (BOOL)retainWeakReference {
  if (![super retainWeakReference]) return NO;
  Ledger::Get().RecordCall(self, Call::kRetained);
  return YES;
}

- (oneway void)release {
  Reach("fixture-release");
  sanitizers::CheckAlive(self);
  Ledger::Get().RecordCall(self, Call::kReleased);
  [super release];
}

- (int)runDeallocHook {
  return bridgefuzz::NativeSide::Current().RunHook([self fuzzName]) ? 1 : 0;
}

- (void)dealloc {
  Ledger::Get().RecordCall(self, Call::kDeallocated);
  Reach("fixture-dealloc");
  if (has_hook_ && [self fuzzName] != bridgefuzz::kStranger) [self runDeallocHook];
  Ledger::Get().Forget(self);
  if (owned_ != nullptr) {
    for (id owned : *owned_) [owned release];
    delete owned_;
  }
  population.fetch_sub(1, std::memory_order_relaxed);
  if (!bridgefuzz::Recycle(self)) [super dealloc];
}

@end

namespace bridgefuzz {
namespace {

// A subclass of one of Foundation's private concrete classes, as key-value observing makes, so that
// the rest of its instances stay fast.
Class TrackedSubclass(Class concrete) {
  const std::string name = std::string("FuzzTracked") + class_getName(concrete);
  if (Class existing = objc_lookUpClass(name.c_str())) return existing;
  Class tracked = objc_allocateClassPair(concrete, name.c_str(), 0);
  objc_registerClassPair(tracked);
  TrackInstances(tracked);
  return tracked;
}

// The start of a block, as the Blocks ABI lays it out. What it captures comes next.
struct BlockHeader {
  void* isa;
  int32_t flags;
  int32_t reserved;
  void* invoke;
  void* descriptor;
};

// A block's only capture. It is copied into the stack block, and from there into a heap block.
class BlockWitness {
 public:
  explicit BlockWitness(NameId name) : name_(name) {}
  BlockWitness(const BlockWitness& other) : name_(other.name_), copies_(other.copies_ + 1) {
    if (IsOnHeap()) Ledger::Get().Track(Block(), name_);
  }
  BlockWitness& operator=(const BlockWitness&) = delete;
  ~BlockWitness() {
    if (!IsOnHeap()) return;
    Ledger::Get().RecordCall(Block(), Call::kDeallocated);
    Ledger::Get().Forget(Block());
  }

  NameId name() const { return name_; }

 private:
  bool IsOnHeap() const { return copies_ == 2; }
  const void* Block() const { return reinterpret_cast<const char*>(this) - sizeof(BlockHeader); }

  NameId name_;
  int copies_ = 0;
};

}  // namespace

id NewFoundationObject(NameId name, Shape shape) {
  id object = nil;
  if (shape == Shape::kNativeArray) {
    object = [[NSMutableArray alloc] init];
  } else if (shape == Shape::kNativeDictionary) {
    object = [[NSMutableDictionary alloc] init];
  } else {
    object = [[NSMutableData alloc] initWithBytes:&name length:sizeof(name)];
  }
  object_setClass(object, TrackedSubclass(object_getClass(object)));
  Ledger::Get().Track(object, name);
  return object;
}

void WithStackBlock(NameId name, void (^visit)(NameBlock)) {
  const BlockWitness witness(name);
  visit(^{
    return witness.name();
  });
}

NameBlock NewBlock(NameId name) {
  const BlockWitness witness(name);
  return Block_copy(^{
    return witness.name();
  });
}

// -retainCount of a block is always 1. The count is in its flags, above the lowest bit.
int BlockRetainCount(id block) {
  constexpr int32_t kCountMask = 0xfffe;
  return (reinterpret_cast<const BlockHeader*>(block)->flags & kCountMask) >> 1;
}

}  // namespace bridgefuzz
