// GCC's runtime has no weak references. Here every -[NSObject release] decrements under the lock
// of its object's stripe, and a weak load retains under the same lock, so a load either comes
// before the final release or sees that it has happened.

#include <algorithm>
#include <vector>

#include "runtime/objc/classes.h"
#include "runtime/objc/release_hook_gnu.h"
#include "runtime/objc/stripes.h"
#include "runtime/objc/weak_reference.h"
#include "runtime/schedule/points.h"

// NOLINTBEGIN(readability-identifier-naming): GNUstep's names.
extern "C" BOOL NSDecrementExtraRefCountWasZero(id object);
extern "C" void NSIncrementExtraRefCount(id object);
// NOLINTEND(readability-identifier-naming)

namespace bridge::objc {
namespace {

// What is known of one watched object. Guarded by its stripe's lock.
struct Cell {
  enum class Stage : uint8_t { kAlive, kDeallocating, kDead };

  Stage stage = Stage::kAlive;
  int users = 0;
  std::vector<const std::function<void()>*> notices;
};

struct Stripe {
  Mutex mutex{"weak table"};
  ObjectMap<std::shared_ptr<Cell>> living;

  std::shared_ptr<Cell> Extract(id object) {
    const auto found = living.find(object);
    if (found == living.end()) return nullptr;
    std::shared_ptr<Cell> cell = found->second;
    living.erase_fast(found);
    cell->stage = Cell::Stage::kDeallocating;
    return cell;
  }
};

// One -dealloc in progress on this thread.
class Deallocation {
 public:
  Deallocation(id object, std::shared_ptr<Cell> cell)
      : object_(object), cell_(std::move(cell)), outer_(std::exchange(innermost_, this)) {}
  Deallocation(const Deallocation&) = delete;
  Deallocation& operator=(const Deallocation&) = delete;

  // A few of Foundation's classes free themselves without reaching NSObject's -dealloc.
  ~Deallocation() {
    Finish();
    innermost_ = outer_;
  }

  static Deallocation* Of(id object) {
    Deallocation* frame = innermost_;
    while (frame != nullptr && frame->object_ != object) frame = frame->outer_;
    return frame;
  }

  const std::shared_ptr<Cell>& cell() const { return cell_; }
  const std::shared_ptr<Cell>& MakeCell() {
    if (cell_ == nullptr) cell_ = std::make_shared<Cell>(Cell::Stage::kDeallocating);
    return cell_;
  }

  // From here on, the address may belong to another object.
  void Finish() {
    if (cell_ != nullptr) {
      const std::lock_guard lock(StripeOf<Stripe>(object_).mutex);
      cell_->stage = Cell::Stage::kDead;
      for (const auto* notice : std::exchange(cell_->notices, {})) (*notice)();
    }
    cell_ = nullptr;
    object_ = nil;
  }

 private:
  static inline thread_local Deallocation* innermost_ = nullptr;

  id object_;
  std::shared_ptr<Cell> cell_;
  Deallocation* outer_;
};

// Keeps an object's cell in the table for as long as something refers to it.
class CellUse {
 public:
  explicit CellUse(id object) : object_(object), stripe_(StripeOf<Stripe>(object)) {
    const std::lock_guard lock(stripe_.mutex);
    if (Deallocation* deallocation = Deallocation::Of(object)) {
      cell_ = deallocation->MakeCell();
    } else {
      std::shared_ptr<Cell>& entry = stripe_.living[object];
      if (entry == nullptr) entry = std::make_shared<Cell>();
      cell_ = entry;
    }
    ++cell_->users;
  }
  CellUse(const CellUse&) = delete;
  CellUse& operator=(const CellUse&) = delete;
  ~CellUse() {
    const std::lock_guard lock(stripe_.mutex);
    if (--cell_->users == 0 && cell_->stage == Cell::Stage::kAlive) stripe_.living.erase(object_);
  }

  id object() const { return object_; }
  Cell& cell() const { return *cell_; }
  Mutex& mutex() const { return stripe_.mutex; }

 private:
  id object_;
  Stripe& stripe_;
  std::shared_ptr<Cell> cell_;
};

IMP original_dealloc = nullptr;

void Release(id self, SEL /*selector*/) {
  Stripe& stripe = StripeOf<Stripe>(self);
  std::unique_lock lock(stripe.mutex);
  if (NSDecrementExtraRefCountWasZero(self) == 0) return;
  const Deallocation deallocation(self, stripe.Extract(self));
  lock.unlock();
  if (deallocation.cell() != nullptr) SchedulePoint("final-release");
  Send<"dealloc", void>(self);
}

void Dealloc(id self, SEL selector) {
  if (Deallocation* deallocation = Deallocation::Of(self)) {
    deallocation->Finish();
  } else {
    // The class counts for itself, or was sent -dealloc directly.
    Stripe& stripe = StripeOf<Stripe>(self);
    std::unique_lock lock(stripe.mutex);
    const Deallocation unannounced(self, stripe.Extract(self));
    lock.unlock();
  }
  Call<void>(original_dealloc, self, selector);
}

BOOL RetainWeakReference(id self, SEL /*selector*/) {
  if (!IsConstant(self)) NSIncrementExtraRefCount(self);
  return YES;
}

}  // namespace

void InstallReleaseHook() {
  const Class root = ClassNamed<"NSObject">();
  method_setImplementation(class_getInstanceMethod(root, Selector<"release">()),
                           AsImplementation(Release));
  original_dealloc = method_setImplementation(class_getInstanceMethod(root, Selector<"dealloc">()),
                                              AsImplementation(Dealloc));
  // Adding a method also rebuilds the dispatch tables of the subclasses already in use, which
  // replacing one does not.
  class_addMethod(root, Selector<"retainWeakReference">(), AsImplementation(RetainWeakReference),
                  "C@:");
}

bool IsDeallocating(id object) { return Deallocation::Of(object) != nullptr; }

bool CanWatchInstances(Class cls) { return InheritsFrom(cls, ClassNamed<"NSObject">()); }

bool AcceptsWeakReferences(id object) {
  const Class cls = object_getClass(object);
  if (IsClass(object) || !CanWatchInstances(cls)) return false;
  return class_respondsToSelector(cls, Selector<"allowsWeakReference">()) == 0 ||
         Send<"allowsWeakReference", BOOL>(object) != 0;
}

struct WeakReference::Slot : CellUse {
  using CellUse::CellUse;
};

WeakReference::WeakReference(id object) {
  if (object != nil && AcceptsWeakReferences(object)) slot_ = std::make_unique<Slot>(object);
}

WeakReference::~WeakReference() = default;

Retained WeakReference::Load() const {
  if (slot_ == nullptr) return {};
  SchedulePoint("weak-load");
  const std::lock_guard lock(slot_->mutex());
  if (slot_->cell().stage != Cell::Stage::kAlive) return {};
  if (Send<"retainWeakReference", BOOL>(slot_->object()) == 0) return {};
  return Retained::Adopt(slot_->object());
}

struct DeathWatch::Slot : CellUse {
  using CellUse::CellUse;
  std::function<void()> notice;
};

DeathWatch::DeathWatch(id object, std::function<void()> notice)
    : slot_(std::make_unique<Slot>(object)) {
  slot_->notice = std::move(notice);
  const std::lock_guard lock(slot_->mutex());
  slot_->cell().notices.push_back(&slot_->notice);
}

DeathWatch::~DeathWatch() {
  const std::lock_guard lock(slot_->mutex());
  std::erase(slot_->cell().notices, &slot_->notice);
}

bool DeathWatch::Watching() const {
  const std::lock_guard lock(slot_->mutex());
  if (slot_->cell().stage == Cell::Stage::kAlive) return true;
  const Deallocation* deallocation = Deallocation::Of(slot_->object());
  return deallocation != nullptr && deallocation->cell().get() == &slot_->cell();
}

}  // namespace bridge::objc
