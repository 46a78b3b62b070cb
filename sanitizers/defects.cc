#include "sanitizers/defects.h"

#include <atomic>
#include <climits>
#include <thread>

namespace sanitizers {
namespace {

// Volatile, so that the compiler can neither see the bugs nor optimise them away.
int* volatile pointer = nullptr;
volatile int number = 0;

void UseAfterFree() {
  pointer = new int(1);
  delete pointer;
  number = *pointer;
}

void Overflow() {
  number = INT_MAX;
  number = number + 1;
}

// On a thread of its own, so that no copy of the address survives in a stack or a register.
void Leak() {
  std::thread([] {
    pointer = new int(1);
    pointer = nullptr;
  }).join();
}

// A relaxed flag puts the writes in order without telling TSan, which can miss simultaneous ones.
void Race() {
  std::atomic<bool> written = false;
  std::thread other([&written] {
    while (!written.load(std::memory_order_relaxed)) std::this_thread::yield();
    number = 2;
  });
  number = 1;
  written.store(true, std::memory_order_relaxed);
  other.join();
}

}  // namespace

void CommitDefect(std::string_view name) {
  if (name == "use-after-free") UseAfterFree();
  if (name == "undefined-behaviour") Overflow();
  if (name == "leak") Leak();
  if (name == "data-race") Race();
}

}  // namespace sanitizers
