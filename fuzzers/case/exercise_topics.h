#ifndef FUZZERS_CASE_EXERCISE_TOPICS_H_
#define FUZZERS_CASE_EXERCISE_TOPICS_H_

// The topics of `exercise` and of `await`. Each is a file of bridges/builtin/exercises.

#include <string_view>

namespace bridgefuzz {

inline constexpr std::string_view kExerciseTopics =
    "conversions|collections|exceptions|structs|pointers|classes|blocks|config|events|modules|weak|"
    "misuse|jobs|constructors|foundation|offers|globals|metadata|reflection|signatures|adapters|"
    "subclasses|decorators|console|released|population|holders|teardown|embedding|event-loop|"
    "libdispatch|messages|callbacks";
inline constexpr std::string_view kAwaitTopics =
    "timers|queues|promises|workers|run-loop|engine|dispatch";

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_EXERCISE_TOPICS_H_
