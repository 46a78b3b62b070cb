#include "project/hooks/queues.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "sanitizers/annotations.h"

namespace bridgefuzz::hooks {
namespace {

// Keys of values that a queue carries, and that so die with it.
char made_key, concurrent_key, target_key, suspensions_key;

intptr_t ValueOf(void* queue, const char& key) {
  return reinterpret_cast<intptr_t>(
      dispatch_queue_get_specific(static_cast<dispatch_queue_t>(queue), &key));
}

void SetValue(void* queue, const char& key, intptr_t value) {
  dispatch_queue_set_specific(static_cast<dispatch_queue_t>(queue), &key,
                              reinterpret_cast<void*>(value), nullptr);
}

bool IsGlobal(dispatch_queue_t queue) {
  return std::string_view(dispatch_queue_get_label(queue)).starts_with("com.apple.root.");
}

// Attributes are entries of one table, so equal ones are one pointer.
dispatch_queue_attr_t WithoutDetails(dispatch_queue_attr_t attributes) {
  constexpr auto kDefaultClass = static_cast<dispatch_qos_class_t>(0x15);
  return dispatch_queue_attr_make_with_autorelease_frequency(
      dispatch_queue_attr_make_with_qos_class(attributes, kDefaultClass, 0),
      DISPATCH_AUTORELEASE_FREQUENCY_INHERIT);
}

// TSan's tokens: one for all blocks of a queue, and one for those that ran alone.
const void* AllOf(dispatch_queue_t queue) { return queue; }
const void* SoleOf(dispatch_queue_t queue) { return static_cast<const char*>(AllOf(queue)) + 8; }

}  // namespace

void NoteCreated(dispatch_queue_t queue, dispatch_queue_attr_t attributes) {
  SetValue(queue, made_key, 1);
  if (WithoutDetails(attributes) == WithoutDetails(DISPATCH_QUEUE_CONCURRENT))
    SetValue(queue, concurrent_key, 1);
}

void NoteTarget(void* object, dispatch_queue_t target) {
  if (ValueOf(object, made_key) != 0)
    SetValue(object, target_key, reinterpret_cast<intptr_t>(target));
}

void NoteSuspension(void* object, int change) {
  if (ValueOf(object, made_key) != 0)
    SetValue(object, suspensions_key, ValueOf(object, suspensions_key) + change);
}

Route::Route(dispatch_queue_t queue, bool barrier) {
  const sanitizers::Unseen unseen;
  while (queue != nullptr && !IsGlobal(queue)) {
    stops_.push_back({queue, (barrier && stops_.empty()) || ValueOf(queue, concurrent_key) == 0});
    queue = reinterpret_cast<dispatch_queue_t>(ValueOf(queue, target_key));
  }
}

bool Route::EndsOnMainThread() const {
  return !stops_.empty() && stops_.back().queue == dispatch_get_main_queue();
}

bool Route::IsSuspended() const {
  return std::ranges::any_of(
      stops_, [](const Stop& stop) { return ValueOf(stop.queue, suspensions_key) > 0; });
}

bool Route::Excludes(const Route& other) const {
  return std::ranges::any_of(stops_, [&other](const Stop& own) {
    return std::ranges::any_of(other.stops_, [&own](const Stop& stop) {
      return stop.queue == own.queue && (stop.alone || own.alone);
    });
  });
}

bool Route::Precedes(const Route& later) const {
  return Excludes(later) && (!IsSuspended() || later.IsSuspended());
}

void Route::Run(dispatch_block_t block) const {
  for (const auto [queue, alone] : stops_)
    sanitizers::HandedOver(alone ? AllOf(queue) : SoleOf(queue));
  @autoreleasepool {
    block();
  }
  for (const auto [queue, alone] : stops_) {
    sanitizers::HandOver(AllOf(queue));
    if (alone) sanitizers::HandOver(SoleOf(queue));
  }
}

}  // namespace bridgefuzz::hooks
