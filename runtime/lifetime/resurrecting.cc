// Resurrecting mode: every wrapper has a finalizer, which puts it back if it is protected.
//
// V8 has chosen all of a collection's finalizers before it runs the first, so protection is a veto
// and not a root: what only a resurrected wrapper reaches is retired all the same.

#include "runtime/lifetime/lifetime.h"
#include "runtime/lifetime/state_loss.h"

namespace bridge {
namespace {

class Resurrecting final : public Strategy {
 public:
  explicit Resurrecting(Lifetime& lifetime) : lifetime_(lifetime), state_loss_(lifetime.stats()) {}

  bool Covers(Class cls) const override { return HasRetainHooks(cls); }

  std::vector<objc::MethodDefinition> SubclassMethods(Class superclass) const override {
    if (HasRetainHooks(superclass)) return {};
    return RetainHooks();
  }

  void Adopt(const IsolateLock& /*lock*/, Wrapper& wrapper) override {
    if (wrapper.is_lent()) return;
    if (wrapper.in_scope) wrapper.protection = std::make_unique<Protection>(wrapper.object);
    Arm(wrapper);
  }

  void BeforeRelease(const IsolateLock& lock) override { state_loss_.Inspect(lock); }

 private:
  static void Arm(Wrapper& wrapper) { engine::SetFinalizer(wrapper.handle, &wrapper, Finalize); }

  // No JavaScript may run in here: a nested collection would abort. Nor may a global handle be
  // made: a young collection is walking V8's list of them, and that would move it.
  static void Finalize(const v8::WeakCallbackInfo<Wrapper>& info) {
    const IsolateLock& lock = IsolateLock::Current(info.GetIsolate());
    auto& self = static_cast<Resurrecting&>(lock.Get<Lifetime>().strategy());
    Wrapper& wrapper = *info.GetParameter();
    SchedulePoint("finalizer");
    if (wrapper.protection && wrapper.protection->IsSet()) {
      ++self.lifetime_.stats().resurrections;
      Arm(wrapper);
      return;
    }
    const id object = wrapper.object;
    self.state_loss_.NoteCollected(object,
                                   self.lifetime_.Retire(lock, wrapper, ReleaseReason::kCollected));
  }

  Lifetime& lifetime_;
  StateLoss state_loss_;
};

}  // namespace

std::unique_ptr<Strategy> MakeResurrectingStrategy(Lifetime& lifetime) {
  return std::make_unique<Resurrecting>(lifetime);
}

}  // namespace bridge
