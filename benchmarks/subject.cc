#include "benchmarks/subject.h"

#include <fmt/format.h>

#include "bridges/builtin/lifetime.h"

namespace bridgefuzz {

Subject::Subject(Mode mode, std::string_view prelude)
    : runtime_(bridge::Runtime::Create(
          {.lifetime = LifetimeOf(mode),
           .on_error = [](const bridge::ScriptError& error) { GiveUp(error.message); }})) {
  if (runtime_ == nullptr) GiveUp(fmt::format("this V8 lacks the mode {}", ModeName(mode)));
  Evaluate(prelude);
}

void Subject::ExpectWrappers(size_t count) {
  const bridge::RuntimeCensus census = runtime_->TakeCensus();
  if (census.wrappers == count && census.pending_releases == 0) return;
  GiveUp(
      fmt::format("there are {} wrappers and {} pending releases, where {} wrappers were expected",
                  census.wrappers, census.pending_releases, count));
}

Side Subject::Repeating(std::string source, int64_t items) {
  constexpr int kWarmUps = 3;
  for (int i = 0; i < kWarmUps; ++i) Evaluate(source);
  return {[this, source = std::move(source), items](benchmark::State& state) {
    while (state.KeepRunning()) Evaluate(source);
    state.SetItemsProcessed(state.iterations() * items);
  }};
}

}  // namespace bridgefuzz
