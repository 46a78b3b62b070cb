#include "bridges/builtin/app_owners.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "bridges/builtin/script_api.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objc/fixtures.h"
#include "objc_layer/entry_points.h"
#include "sanitizers/annotations.h"

@interface FuzzObject (AppOwners)
@property(nonatomic) int fuzzLevel;
- (void)setFuzzDelegate:(id)delegate;
- (void)fuzzHear:(id)news;  // Scripts override it.
- (void)fuzzFire:(id)unused;
@end

namespace bridgefuzz {
namespace {

NSString* const kObservedKey = @"fuzzLevel";

struct Subscription {
  Subscription(NameId name, ObserveWay way, id subject, id observer)
      : name(name), way(way), subject(subject), observer(observer) {}

  NameId name;  // Of the subject.
  ObserveWay way;
  bridge::WeakObject subject;
  id observer;  // Not retained. For a block it is the token, which the centre owns.
};

// Objects die on any thread. The lock is a leaf, and hidden from TSan.
struct Subscriptions {
  template <typename Test>
  std::list<Subscription> Take(Test matches) {
    const sanitizers::Unseen unseen;
    const std::scoped_lock lock(mutex);
    std::list<Subscription> taken;
    for (auto next = all.begin(); next != all.end();) {
      if (const auto entry = next++; matches(*entry)) taken.splice(taken.end(), all, entry);
    }
    return taken;
  }

  std::mutex mutex;
  std::list<Subscription> all;
};

Subscriptions& TheSubscriptions() {
  static auto* const subscriptions = new Subscriptions;
  return *subscriptions;
}

FuzzObject* Fixture(NameId name) { return static_cast<FuzzObject*>(Ledger::Get().AddressOf(name)); }

NSString* NotificationOf(NameId subject) { return [NSString stringWithFormat:@"fuzz-%d", subject]; }

void Remove(const Subscription& subscription) {
  if (subscription.way != ObserveWay::kKeyValue) {
    [[NSNotificationCenter defaultCenter] removeObserver:subscription.observer
                                                    name:NotificationOf(subscription.name)
                                                  object:nil];
  } else if (id subject = static_cast<id>(subscription.subject.LoadRetained())) {
    [subject removeObserver:subscription.observer forKeyPath:kObservedKey];
    [subject release];
  }
}

// As an app's -dealloc must, it stops observing keys. The notification centre needs no telling.
void WillDie(FuzzObject* object) {
  @autoreleasepool {
    const auto is_own = [object](const Subscription& entry) { return entry.observer == object; };
    for (const Subscription& subscription : TheSubscriptions().Take(is_own)) {
      if (subscription.way == ObserveWay::kKeyValue) Remove(subscription);
    }
  }
  objc_destroyWeak(&object->delegate_);
}

void DidObserve(int subject, int way, id observer) {
  if (static_cast<ObserveWay>(way) != ObserveWay::kBlock)
    static_cast<FuzzObject*>(observer)->will_die_ = WillDie;
  std::list<Subscription> added;
  added.emplace_back(subject, static_cast<ObserveWay>(way), Fixture(subject), observer);
  const sanitizers::Unseen unseen;
  const std::scoped_lock lock(TheSubscriptions().mutex);
  TheSubscriptions().all.splice(TheSubscriptions().all.end(), added);
}

}  // namespace

bridge::Metadata AppOwnersApi() {
  return {.functions = {Declared("fuzzDidObserve", "vii@", DidObserve),
                        Declared("fuzzNotificationOf", "@i", NotificationOf)}};
}

void Notify(NameId subject) {
  @autoreleasepool {
    // An observer's script may meet a collection.
    FuzzObject* object = [[Fixture(subject) retain] autorelease];
    object.fuzzLevel += 1;
    [[NSNotificationCenter defaultCenter] postNotificationName:NotificationOf(subject) object:nil];
    [[objc_loadWeakRetained(&object->delegate_) autorelease] fuzzHear:nil];
  }
}

void Unobserve(NameId subject) {
  @autoreleasepool {
    const auto is_of_subject = [subject](const Subscription& entry) {
      return entry.name == subject;
    };
    std::ranges::for_each(TheSubscriptions().Take(is_of_subject), Remove);
    [Fixture(subject) setFuzzDelegate:nil];
  }
}

void EndObservations() {
  @autoreleasepool {
    std::ranges::for_each(TheSubscriptions().Take([](const Subscription&) { return true; }),
                          Remove);
  }
}

}  // namespace bridgefuzz

@implementation FuzzObject (AppOwners)

- (int)fuzzLevel {
  return level_;
}

- (void)setFuzzLevel:(int)level {
  level_ = level;
}

- (void)setFuzzDelegate:(id)delegate {
  will_die_ = bridgefuzz::WillDie;
  objc_storeWeak(&delegate_, delegate);
}

- (void)fuzzHear:(id)news {
}

- (void)fuzzFire:(id)unused {
  using bridgefuzz::Callback;
  bridgefuzz::Ledger::Get().Record(
      Callback{bridgefuzz::kFirstRuntime, Callback::Kind::kFired, [self fuzzName]});
  [self fuzzHear:nil];
}

@end
