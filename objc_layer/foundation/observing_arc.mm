// An observation is what one -addObserver:forKeyPath:options:context: has asked for. It has a link
// to each key, of any object, that its value depends on: those along its key path, and those that
// they name as affecting them. No lock is held while a user's code runs.

#include "objc_layer/foundation/observing.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "objc_layer/foundation/replaced.h"
#include "objc_layer/sanitizers.h"
#include "objc_layer/side_table.h"

namespace objc_layer {
namespace {

// As on macOS, it retains neither the object nor the observer.
struct Observation {
  Hidden object;
  Hidden observer;
  Hidden context;
  NSString* path;
  NSKeyValueObservingOptions options;
  std::atomic<bool> ended = false;

  SpinLock lock;
  std::set<std::pair<Hidden, std::string>> linked;  // Some of these objects may have died.
};
using SharedObservation = std::shared_ptr<Observation>;

struct Link {
  std::string key;
  SharedObservation observation;
};
using LinkTable = SideTable<std::vector<Link>>;

// Newest first, which is the order in which observers are told.
std::vector<Link> LinksOf(id object) {
  LinkTable& table = LinkTable::Of(object);
  const std::lock_guard lock(table.lock);
  const std::vector<Link>* links = table.Find(object);
  return links != nullptr ? std::vector(links->rbegin(), links->rend()) : std::vector<Link>();
}

using Keys = decltype(Observation::linked);

void CollectKeys(id object, NSString* path, Keys& keys, std::vector<id>& owners) {
  if (object == nil) return;
  const NSUInteger dot = [path rangeOfString:@"."].location;
  NSString* key = dot == NSNotFound ? path : [path substringToIndex:dot];
  owners.push_back(object);
  if (keys.emplace(Hidden(object), [key UTF8String]).second) {
    StartNotifying(object, key);
    for (NSString* other in [[object class] keyPathsForValuesAffectingValueForKey:key]) {
      CollectKeys(object, other, keys, owners);
    }
  }
  if (dot == NSNotFound) return;
  CollectKeys([object valueForKey:key], [path substringFromIndex:dot + 1], keys, owners);
}

// Gives the observation links to just these keys, whose objects must be alive.
void SetLinks(const SharedObservation& observation, Keys keys) {
  const std::lock_guard own_lock(observation->lock);
  if (observation->ended) keys.clear();
  for (const auto& entry : observation->linked) {
    if (keys.contains(entry)) continue;
    __unsafe_unretained const id object = (__bridge id)entry.first.get();
    LinkTable& table = LinkTable::Of(object);
    const std::lock_guard lock(table.lock);
    std::vector<Link>* links = table.Find(object);
    if (links == nullptr) continue;
    std::erase_if(*links, [&](const Link& link) {
      return link.observation == observation && link.key == entry.second;
    });
    if (!links->empty()) continue;
    table.Take(object);
    StopNotifying(object);
  }
  for (const auto& entry : keys) {
    LinkTable& table = LinkTable::Of((__bridge id)entry.first.get());
    const std::lock_guard lock(table.lock);
    std::vector<Link>& links = table.FindOrMake((__bridge id)entry.first.get());
    const auto is_it = [&](const Link& link) {
      return link.observation == observation && link.key == entry.second;
    };
    if (std::ranges::none_of(links, is_it)) links.push_back({entry.second, observation});
  }
  observation->linked = std::move(keys);
}

void Relink(const SharedObservation& observation) {
  Keys keys;
  std::vector<id> owners;
  CollectKeys((__bridge id)observation->object.get(), observation->path, keys, owners);
  SetLinks(observation, keys);
  // Until the links stood, the end of another observation could move an object back to its class.
  for (const auto& [object, key] : keys) StartNotifying((__bridge id)object.get(), @(key.c_str()));
}

void End(const SharedObservation& observation) {
  observation->ended = true;
  SetLinks(observation, {});
}

id ValueOf(const Observation& observation) {
  return [(__bridge id)observation.object.get() valueForKeyPath:observation.path] ?: [NSNull null];
}

void Tell(const Observation& observation, NSDictionary* change) {
  if (observation.ended) return;
  Acquired(&observation);
  [(__bridge id)observation.observer.get()
      observeValueForKeyPath:observation.path
                    ofObject:(__bridge id)observation.object.get()
                      change:change
                     context:observation.context.get()];
}

// What is about to happen to a key. Only a collection's change has indexes or members.
struct Edit {
  NSKeyValueChange kind = NSKeyValueChangeSetting;
  NSIndexSet* indexes = nil;
  NSSet* removed = nil;
  NSSet* inserted = nil;
};

// One observation's share of a change that has been announced and not yet finished.
struct Pending {
  id OldValue() const {
    if (edit.kind == NSKeyValueChangeInsertion) return nil;
    if (edit.indexes != nil) return [ValueOf(*observation) objectsAtIndexes:edit.indexes];
    return edit.removed ?: ValueOf(*observation);
  }

  id NewValue() const {
    if (edit.kind == NSKeyValueChangeRemoval) return nil;
    if (edit.indexes != nil) return [ValueOf(*observation) objectsAtIndexes:edit.indexes];
    return edit.inserted ?: ValueOf(*observation);
  }

  NSMutableDictionary* Describe() const {
    NSMutableDictionary* change = [NSMutableDictionary new];
    change[NSKeyValueChangeKindKey] = @(edit.kind);
    change[NSKeyValueChangeIndexesKey] = edit.indexes;
    change[NSKeyValueChangeOldKey] = old;
    return change;
  }

  bool Wants(NSKeyValueObservingOptions option) const {
    return (observation->options & option) != 0 && !observation->ended;
  }

  void TellOfResult() const {
    NSMutableDictionary* change = Describe();
    if (Wants(NSKeyValueObservingOptionNew)) change[NSKeyValueChangeNewKey] = NewValue();
    Tell(*observation, change);
  }

  SharedObservation observation;
  Edit edit = {};
  id old = nil;
};

struct OpenChange {
  Hidden object;
  std::string key;
  std::vector<Pending> shares;
};
// A -dealloc may announce a change after its thread's destructors have run.
[[clang::no_destroy]] thread_local std::list<OpenChange> open_changes;

// A setter that sets what its own value depends on makes one change, and not several. So does an
// edit of a collection that ends by calling the setter.
bool IsPartOfOpenChange(const SharedObservation& observation, bool is_direct) {
  return std::ranges::any_of(open_changes, [&](const OpenChange& change) {
    return std::ranges::any_of(change.shares, [&](const Pending& share) {
      return share.observation == observation &&
             (!is_direct || share.edit.kind != NSKeyValueChangeSetting);
    });
  });
}

void WillChange(id object, NSString* key, const Edit& edit) {
  const std::vector<Link> links = LinksOf(object);
  if (links.empty() || key == nil) return;
  OpenChange change = {Hidden(object), [key UTF8String], {}};
  for (const auto& [linked_key, observation] : links) {
    if (linked_key != change.key) continue;
    const bool is_direct = observation->object == Hidden(object) && [observation->path isEqual:key];
    if (IsPartOfOpenChange(observation, is_direct)) continue;
    Pending share = {observation, is_direct ? edit : Edit()};
    if (share.Wants(NSKeyValueObservingOptionOld)) share.old = share.OldValue();
    if (share.Wants(NSKeyValueObservingOptionPrior)) {
      NSMutableDictionary* prior = share.Describe();
      prior[NSKeyValueChangeNotificationIsPriorKey] = @YES;
      Tell(*observation, prior);
    }
    change.shares.push_back(std::move(share));
  }
  open_changes.push_back(std::move(change));
}

std::vector<Pending> TakeShares(id object, NSString* key) {
  for (auto change = open_changes.rbegin(); change != open_changes.rend(); ++change) {
    if (change->object != Hidden(object) || key == nil || change->key != [key UTF8String]) continue;
    std::vector<Pending> shares = std::move(change->shares);
    open_changes.erase(std::next(change).base());
    return shares;
  }
  return {};
}

void DidChange(id object, NSString* key) {
  for (const Pending& share : TakeShares(object, key)) {
    if (share.observation->ended) continue;
    if (share.observation->object != Hidden(object) || ![share.observation->path isEqual:key]) {
      Relink(share.observation);
    }
    share.TellOfResult();
  }
}

// Without a context, the newest observation ends, whichever it has.
void Remove(id object, id observer, NSString* path, void* const* context) {
  for (const auto& [key, observation] : LinksOf(object)) {
    if (observation->object == Hidden(object) && observation->observer == Hidden(observer) &&
        (context == nullptr || observation->context == Hidden(*context)) &&
        [observation->path isEqual:path] && !observation->ended.exchange(true)) {
      return End(observation);
    }
  }
  [NSException raise:NSRangeException
              format:@"the observer %p is not registered for the key path \"%@\" of the %s %p",
                     observer, path, object_getClassName(object), object];
}

// The result of the class method that is named after the key, or `otherwise`.
template <typename Result>
Result AskClass(Class cls, NSString* prefix, NSString* key, Result otherwise) {
  const SEL selector = NSSelectorFromString(Prefixed(prefix, key));
  if (![cls respondsToSelector:selector]) return otherwise;
  return Call<Result>([cls methodForSelector:selector], cls, selector);
}

}  // namespace

AnnouncedChange::AnnouncedChange(id object, NSString* key) : object_(object), key_(key) {
  [object willChangeValueForKey:key];
}

AnnouncedChange::~AnnouncedChange() {
  if (!finished_) TakeShares(object_, key_);
}

void AnnouncedChange::Finish() {
  finished_ = true;
  [object_ didChangeValueForKey:key_];
}

// The object is dying, and may count its own references.
void EndObservations(__unsafe_unretained id object) {
  LinkTable& table = LinkTable::Of(object);
  std::unique_lock lock(table.lock);
  const std::vector<Link> links = table.Take(object);
  lock.unlock();
  for (const Link& link : links) {
    if (link.observation->object == Hidden(object)) End(link.observation);
  }
}

}  // namespace objc_layer

@implementation NSObject (Observing)

+ (BOOL)automaticallyNotifiesObserversForKey:(NSString*)key {
  return objc_layer::AskClass<BOOL>(self, @"automaticallyNotifiesObserversOf", key, YES);
}

+ (NSSet*)keyPathsForValuesAffectingValueForKey:(NSString*)key {
  return objc_layer::AskClass<NSSet*>(self, @"keyPathsForValuesAffecting", key, [NSSet set]);
}

- (void)addObserver:(NSObject*)observer
         forKeyPath:(NSString*)path
            options:(NSKeyValueObservingOptions)options
            context:(void*)context {
  if (path == nil || [self isKindOfClass:[NSArray class]] || [self isKindOfClass:[NSSet class]]) {
    [NSException raise:NSInvalidArgumentException
                format:@"the key path %@ of a %@ cannot be observed", path, [self class]];
  }
  using objc_layer::Hidden;
  const auto observation = std::make_shared<objc_layer::Observation>(
      Hidden(self), Hidden(observer), Hidden(context), [path copy], options);
  objc_layer::Releasing(observation.get());
  objc_layer::Relink(observation);
  if ((options & NSKeyValueObservingOptionInitial) != 0) {
    objc_layer::Pending{observation}.TellOfResult();
  }
}

- (void)removeObserver:(NSObject*)observer forKeyPath:(NSString*)path {
  objc_layer::Remove(self, observer, path, nullptr);
}

- (void)removeObserver:(NSObject*)observer forKeyPath:(NSString*)path context:(void*)context {
  objc_layer::Remove(self, observer, path, &context);
}

- (void)willChangeValueForKey:(NSString*)key {
  objc_layer::WillChange(self, key, {});
}

- (void)didChangeValueForKey:(NSString*)key {
  objc_layer::DidChange(self, key);
}

- (void)willChange:(NSKeyValueChange)kind
    valuesAtIndexes:(NSIndexSet*)indexes
             forKey:(NSString*)key {
  objc_layer::WillChange(self, key, {.kind = kind, .indexes = indexes});
}

- (void)didChange:(NSKeyValueChange)kind
    valuesAtIndexes:(NSIndexSet*)indexes
             forKey:(NSString*)key {
  objc_layer::DidChange(self, key);
}

- (void)willChangeValueForKey:(NSString*)key
              withSetMutation:(NSKeyValueSetMutationKind)mutation
                 usingObjects:(NSSet*)objects {
  if (objc_layer::LinksOf(self).empty()) return;
  NSSet* members = [self valueForKey:key];
  NSMutableSet* inserted = [NSMutableSet setWithSet:objects];
  [inserted minusSet:members];
  NSMutableSet* removed = [NSMutableSet setWithSet:members];
  mutation == NSKeyValueMinusSetMutation ? [removed intersectSet:objects]
                                         : [removed minusSet:objects];
  NSKeyValueChange kind = NSKeyValueChangeRemoval;
  if (mutation == NSKeyValueUnionSetMutation) kind = NSKeyValueChangeInsertion;
  if (mutation == NSKeyValueSetSetMutation) kind = NSKeyValueChangeReplacement;
  objc_layer::WillChange(self, key, {.kind = kind, .removed = removed, .inserted = inserted});
}

- (void)didChangeValueForKey:(NSString*)key
             withSetMutation:(NSKeyValueSetMutationKind)mutation
                usingObjects:(NSSet*)objects {
  objc_layer::DidChange(self, key);
}

@end
