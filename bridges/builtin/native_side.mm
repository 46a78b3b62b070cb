#include "bridges/builtin/native_side.h"

#include <utility>

#include "bridges/builtin/project_classes.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objc/fixtures.h"
#include "fuzzers/model/rules.h"
#include "sanitizers/annotations.h"

namespace bridgefuzz {
namespace {

NativeSide* current = nullptr;

NameId Identify(id object) {
  if (object == nil) return kNil;
  return object == [NSNull null] ? kNSNull : Ledger::Get().NameOf(object);
}

NSString* KeyFor(NameId name) { return [NSString stringWithFormat:@"%d", name]; }

Reply Contents(id number, id object) {
  if (number == nil) return {.status = Reply::Status::kEmpty};
  return {.number = [number intValue], .object = Identify(object)};
}

// What a failed case abandons stays reachable, so that LSan does not report it as well.
void KeepReachable(void* address) {
  static auto* const abandoned = new std::vector<void*>;
  abandoned->push_back(address);
}

// A failed case may have left counts too low, and the bridge may yet release what it holds.
void Immortalize(void* address) {
  constexpr int kSpareRetains = 64;
  for (int i = 0; i < kSpareRetains; ++i) [static_cast<id>(address) retain];
  KeepReachable(address);
}

}  // namespace

NativeSide::NativeSide(const World& world, std::function<bool(NameId)> run_hook)
    : world_(world), run_hook_(std::move(run_hook)) {
  current = this;
  Ledger::Get().Clear();
  [FuzzObject reuseAddresses:false];
}

NativeSide::~NativeSide() {
  for (void* address : Ledger::Get().Clear()) Immortalize(address);
  for (const auto& [name, address] : counterparts_) {
    if (world_.objects[name].alive) KeepReachable(address);
  }
  current = nullptr;
}

// GNUstep reads the user's defaults at the first method that depends on one, and loses a string.
void NativeSide::Prepare() {
  const sanitizers::IgnoreLeaks inside_gnustep;
  @autoreleasepool {
    [NSUserDefaults standardUserDefaults];
  }
}

NativeSide& NativeSide::Current() { return *current; }

int NativeSide::FixturePopulation() { return [FuzzObject population]; }

void* NativeSide::AddressOf(NameId name) const {
  return IsValue(ShapeOf(name)) ? counterparts_.at(name) : Ledger::Get().AddressOf(name);
}

int NativeSide::RetainCount(NameId name) const {
  id object = static_cast<id>(AddressOf(name));
  return ShapeOf(name) == Shape::kNativeBlock ? BlockRetainCount(object)
                                              : static_cast<int>([object retainCount]);
}

bool NativeSide::Keep(NameId name, void* passed) {
  // The model has already counted this ownership.
  if (world_.objects[name].Owners() == 1) counterparts_[name] = passed;
  [static_cast<id>(counterparts_[name]) retain];
  return counterparts_[name] == passed;
}

void NativeSide::Own(NameId owner_name, NameId owned_name) {
  id owner = static_cast<id>(AddressOf(owner_name));
  id owned = static_cast<id>(AddressOf(owned_name));
  if (ShapeOf(owner_name) == Shape::kNativeArray) {
    [owner addObject:owned];
  } else if (ShapeOf(owner_name) == Shape::kNativeDictionary) {
    [owner setObject:owned forKey:KeyFor(owned_name)];
  } else {
    std::vector<id>*& list = static_cast<FuzzObject*>(owner)->owned_;
    if (list == nullptr) list = new std::vector<id>;
    list->push_back([owned retain]);
  }
}

void NativeSide::Disown(NameId owner_name, NameId owned_name) {
  id owner = static_cast<id>(AddressOf(owner_name));
  id owned = static_cast<id>(AddressOf(owned_name));
  if (ShapeOf(owner_name) == Shape::kFixture) {
    std::erase(*static_cast<FuzzObject*>(owner)->owned_, owned);
  } else {
    // Its -dealloc may change or free the collection, which must not be in the midst of a change.
    [owned retain];
    if (ShapeOf(owner_name) == Shape::kNativeArray) {
      [owner removeObjectAtIndex:[owner indexOfObjectIdenticalTo:owned]];
    } else {
      [owner removeObjectForKey:KeyFor(owned_name)];
    }
  }
  [owned release];
}

Reply NativeSide::Use(NameId name) const {
  id value = static_cast<id>(AddressOf(name));
  switch (ShapeOf(name)) {
    case Shape::kFunction: {
      const auto block = static_cast<id (^)(int)>(value);
      return Contents(block(0), block(1));
    }
    case Shape::kArray:
      if ([value count] != 2) return Contents(nil, nil);
      return Contents([value objectAtIndex:0], [value objectAtIndex:1]);
    case Shape::kBytes:
      if ([value length] != sizeof(int32_t)) return Contents(nil, nil);
      return {.number = *static_cast<const int32_t*>([value bytes])};
    default:
      return Contents([value objectForKey:@"number"], [value objectForKey:@"object"]);
  }
}

bool NativeSide::Perform(const Action& action) {
  @autoreleasepool {
    return PerformInPool(action);
  }
}

bool NativeSide::PerformInPool(const Action& action) {
  using enum Opcode;
  const NameId x = action.arguments[0];
  const NameId y = action.arguments[1];
  const auto object = [this](NameId name) { return static_cast<FuzzObject*>(AddressOf(name)); };
  Ledger& ledger = Ledger::Get();
  switch (action.opcode) {
    case kCreate:
      [FuzzObject nameNext:x];
      (void)[[FuzzObject alloc] init];
      break;
    case kCreateInstance:
      CreateInstance(x, y);
      break;
    case kInvoke:
      if (RoutineOf(world_, action)->keeps == Keeping::kUnretained) RetainArguments(action);
      [[fallthrough]];
    case kScript:
      call_ = action;
      return false;
    case kCreateBlock:
      NewBlock(x);
      break;
    case kFoundation:
      NewFoundationObject(x, ShapeOf(x));
      break;
    case kRetain:
      [object(x) retain];
      break;
    case kRetainWeakly:
      std::ignore = bridge::WeakObject(object(x)).LoadRetained();
      break;
    case kRelease:
      [object(x) release];
      break;
    case kOwn:
      Own(x, y);
      break;
    case kDisown:
      Disown(x, y);
      break;
    case kOnDealloc:
      object(x)->has_hook_ = true;
      break;
    case kReuseAddresses:
      [FuzzObject reuseAddresses:true];
      break;
    case kNativeWeak:
      weak_references_[x] = std::make_unique<bridge::WeakObject>(object(x));
      break;
    case kLoadWeak:
      ledger.Record(Reply{
          .object = Identify([static_cast<id>(weak_references_[x]->LoadRetained()) autorelease])});
      break;
    case kSend:
      ledger.Record(Reply{.number = [object(x) answer]});
      break;
    case kReturn: {
      const bool retained = action.arguments[2] != 0;
      id product = retained ? [[object(y) newProduct:x] autorelease] : [object(y) product:x];
      ledger.Record(Reply{.object = Identify(product)});
      break;
    }
    case kUse:
      ledger.Record(Use(x));
      break;
    default:
      return false;
  }
  return true;
}

}  // namespace bridgefuzz
