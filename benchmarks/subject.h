#ifndef BENCHMARKS_SUBJECT_H_
#define BENCHMARKS_SUBJECT_H_

#include <memory>
#include <string>
#include <string_view>

#include "benchmarks/comparison.h"
#include "runtime/include/bridge.h"

namespace bridgefuzz {

// A runtime to measure. A script's error ends the process.
class Subject {
 public:
  Subject(Mode mode, std::string_view prelude);

  std::string Evaluate(std::string_view source) { return runtime_->Evaluate(source).value(); }
  bridge::Runtime& runtime() { return *runtime_; }

  // Ends the process unless the runtime has this many, which shows that a row did what it says.
  void ExpectWrappers(size_t count);

  // Each iteration evaluates `source`, which processes `items`.
  Side Repeating(std::string source, int64_t items);

 private:
  std::unique_ptr<bridge::Runtime> runtime_;
};

}  // namespace bridgefuzz

#endif  // BENCHMARKS_SUBJECT_H_
