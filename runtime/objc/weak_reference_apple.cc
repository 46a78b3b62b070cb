// Weak references are the runtime's own. A death notice is an associated object, which the runtime
// releases after its owner's -dealloc methods and before it frees the memory.

#include <mutex>

#include "runtime/objc/classes.h"
#include "runtime/objc/weak_reference.h"
#include "runtime/schedule/points.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): libobjc's names.
extern "C" id objc_initWeakOrNil(id* location, id object);
extern "C" id objc_loadWeakRetained(id* location);
extern "C" void objc_destroyWeak(id* location);
extern "C" bool _objc_rootIsDeallocating(id object);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace bridge::objc {
namespace {

// Shared by a watch and its token, either of which may go first.
struct Notice {
  std::mutex mutex;
  std::function<void()> pending;
};

struct Token {
  std::shared_ptr<Notice> notice;

  Token(const Token&) = delete;
  Token& operator=(const Token&) = delete;
  explicit Token(std::shared_ptr<Notice> shared) : notice(std::move(shared)) {}
  ~Token() {
    const std::lock_guard lock(notice->mutex);
    if (notice->pending) std::exchange(notice->pending, nullptr)();
  }
};

}  // namespace

bool IsDeallocating(id object) {
  return !IsTaggedPointer(object) && !IsBlock(object) && _objc_rootIsDeallocating(object);
}

bool CanWatchInstances(Class /*cls*/) { return true; }

bool AcceptsWeakReferences(id object) { return Send<"allowsWeakReference", BOOL>(object) != 0; }

struct WeakReference::Slot {
  id location = nil;
};

WeakReference::WeakReference(id object) : slot_(std::make_unique<Slot>()) {
  // objc_initWeak would abort on an object that is deallocating or refuses weak references.
  objc_initWeakOrNil(&slot_->location, object);
}

WeakReference::~WeakReference() { objc_destroyWeak(&slot_->location); }

Retained WeakReference::Load() const {
  SchedulePoint("weak-load");
  return Retained::Adopt(objc_loadWeakRetained(&slot_->location));
}

struct DeathWatch::Slot {
  explicit Slot(id watched) : object(watched) {}

  WeakReference object;
  std::shared_ptr<Notice> notice = std::make_shared<Notice>();
};

DeathWatch::DeathWatch(id object, std::function<void()> notice)
    : slot_(std::make_unique<Slot>(object)) {
  static const Carrier<Token> tokens("BridgeDeathToken", ClassNamed<"NSObject">(), {});
  slot_->notice->pending = std::move(notice);
  // The token keeps its own key allocated, so no two associations of an object share one.
  objc_setAssociatedObject(object, slot_->notice.get(),
                           tokens.Make(std::make_unique<Token>(slot_->notice)).get(),
                           OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

DeathWatch::~DeathWatch() {
  {
    const std::lock_guard lock(slot_->notice->mutex);
    if (!std::exchange(slot_->notice->pending, nullptr)) return;
  }
  if (const Retained object = slot_->object.Load()) {
    objc_setAssociatedObject(object.get(), slot_->notice.get(), nil, OBJC_ASSOCIATION_ASSIGN);
  }
}

bool DeathWatch::Watching() const {
  const std::lock_guard lock(slot_->notice->mutex);
  return slot_->notice->pending != nullptr;
}

}  // namespace bridge::objc
