#ifndef RUNTIME_THREADING_MAILBOX_H_
#define RUNTIME_THREADING_MAILBOX_H_

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

namespace bridge {

// Takes word from any thread to whoever next holds the Locker, behind a leaf lock. It is how the
// last release of a native object avoids waiting for JavaScript.
template <typename Message>
class Mailbox {
 public:
  void Post(Message message) {
    const std::lock_guard lock(mutex_);
    messages_.push_back(std::move(message));
    has_messages_.store(true, std::memory_order_relaxed);
  }

  std::vector<Message> TakeAll() {
    if (!has_messages_.load(std::memory_order_relaxed)) return {};
    const std::lock_guard lock(mutex_);
    has_messages_.store(false, std::memory_order_relaxed);
    return std::exchange(messages_, {});
  }

  // What TakeAll() would give now.
  std::vector<Message> PeekAll() const {
    if (!has_messages_.load(std::memory_order_relaxed)) return {};
    const std::lock_guard lock(mutex_);
    return messages_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Message> messages_;
  std::atomic<bool> has_messages_ = false;
};

}  // namespace bridge

#endif  // RUNTIME_THREADING_MAILBOX_H_
