#include "runtime/lifetime/state_loss.h"

#include "runtime/lifetime/settings.h"
#include "runtime/threading/values.h"

namespace bridge {
namespace {

bool HasProperties(const IsolateLock& lock, v8::Local<v8::Object> wrapper) {
  v8::Local<v8::Array> names;
  return OwnNames(lock, wrapper).ToLocal(&names) && names->Length() > 0;
}

}  // namespace

void StateLoss::NoteCollected(id object, v8::Global<v8::Object> wrapper) {
  if (!ProcessSettings().warnings || objc::IsBlock(object)) return;
  wrapper.ClearWeak();
  collected_.push_back({object, std::move(wrapper)});
}

void StateLoss::Inspect(const IsolateLock& lock) {
  // Listing properties may start another collection, which adds to the list.
  while (!collected_.empty()) {
    const Collected entry = std::move(collected_.back());
    collected_.pop_back();
    const v8::HandleScope handles(lock.isolate());
    if (objc::IsImmortal(entry.object) || !HasNativeOwner(entry.object) ||
        !objc::AcceptsWeakReferences(entry.object) ||
        !HasProperties(lock, entry.wrapper.Get(lock.isolate()))) {
      continue;
    }
    ++stats_.state_lost_candidates;
    if (candidates_.empty())
      lock.realm().Post([this](const IsolateLock& later) { Confirm(later); });
    candidates_.push_back(std::make_unique<objc::WeakReference>(entry.object));
  }
}

void StateLoss::Confirm(const IsolateLock& lock) {
  for (const auto& candidate : std::exchange(candidates_, {})) {
    const objc::Retained survivor = candidate->Load();
    if (!survivor) continue;
    ++stats_.state_lost_confirmed;
    const Class cls = object_getClass(survivor.get());
    if (!logged_.insert(cls).second) continue;
    lock.realm().Log(ConsoleLevel::kWarning,
                     fmt::format("The JavaScript properties of a {} were lost: its wrapper was "
                                 "garbage collected while native code still owned the object.",
                                 class_getName(cls)));
  }
}

}  // namespace bridge
