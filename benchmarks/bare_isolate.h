#ifndef BENCHMARKS_BARE_ISOLATE_H_
#define BENCHMARKS_BARE_ISOLATE_H_

#include <v8.h>

#include <string_view>

#include "runtime/engine/isolate.h"

namespace bridgefuzz {

// V8 with nothing of the bridge in it, locked by one thread for as long as this exists.
class BareIsolate {
 public:
  BareIsolate();

  // Defines `make()`, which gives a weak object that owns a new NSObject.
  void DefineMake();
  void Evaluate(std::string_view source);
  void Collect();

 private:
  struct Owner;
  static void Make(const v8::FunctionCallbackInfo<v8::Value>& info);

  const bridge::engine::OwnedIsolate isolate_ = bridge::engine::MakeIsolate();
  const v8::Locker locker_{isolate_.get()};
  v8::Global<v8::Context> context_;
  v8::Global<v8::ObjectTemplate> objects_;
};

}  // namespace bridgefuzz

#endif  // BENCHMARKS_BARE_ISOLATE_H_
