#ifndef FUZZERS_SCHEDULING_THREADS_H_
#define FUZZERS_SCHEDULING_THREADS_H_

#include <condition_variable>
#include <functional>
#include <mutex>

#include "fuzzers/model/observations.h"

namespace bridgefuzz {

// One thread waits until another has come this far. Each Wait() consumes one Raise().
class Signal {
 public:
  void Raise();
  void Wait();

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool raised_ = false;
};

// Serial queues used in turn share one pool thread, so they are told apart by queue.
Place CurrentPlace();

// Says that the calling thread is the main one, or a worker's.
void ClaimThread(Place place);

// Starts `work` on a background queue.
void StartOn(Thread thread, std::function<void()> work);

// Runs `work` on the calling thread if that is `thread`, or else on that queue, and waits for it.
void RunOn(Thread thread, const std::function<void()>& work);

}  // namespace bridgefuzz

#endif  // FUZZERS_SCHEDULING_THREADS_H_
