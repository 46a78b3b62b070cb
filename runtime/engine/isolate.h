#ifndef RUNTIME_ENGINE_ISOLATE_H_
#define RUNTIME_ENGINE_ISOLATE_H_

#include <v8.h>

#include <memory>
#include <string_view>

#include "sanitizers/annotations.h"

namespace bridge::engine {

// Once a process. V8 stays up until it exits.
void Start(std::string_view flags);

struct DisposeIsolate {
  void operator()(v8::Isolate* isolate) const;
};
using OwnedIsolate = std::unique_ptr<v8::Isolate, DisposeIsolate>;

OwnedIsolate MakeIsolate();

// Runs one task that V8 has posted for `isolate`, such as a FinalizationRegistry's cleanup, and
// says whether there was one.
bool RunEngineTask(v8::Isolate* isolate);

class Locker {
 public:
  // V8 14's Locker is built on futexes, inside a library that TSan cannot see.
  explicit Locker(v8::Isolate* isolate) : isolate_(isolate), locker_(isolate) {
    sanitizers::HandedOver(isolate_);
  }
  Locker(const Locker&) = delete;
  Locker& operator=(const Locker&) = delete;
  ~Locker() { sanitizers::HandOver(isolate_); }

 private:
  v8::Isolate* isolate_;
  v8::Locker locker_;
};

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_ISOLATE_H_
