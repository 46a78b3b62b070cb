#ifndef FUZZERS_CASE_CALLS_H_
#define FUZZERS_CASE_CALLS_H_

// A call is a line that runs a project's method or script. This tells its parts, whatever its row.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fuzzers/case/case.h"
#include "fuzzers/case/catalog.h"

namespace bridgefuzz {

bool IsCall(const Action& action);

// Where the row has its argument of that kind, if it has one.
std::optional<size_t> PositionOf(ArgumentKind kind, const Action& action);

std::optional<NameId> ReceiverOf(const Action& call);
std::optional<NameId> ResultOf(const Action& call);
std::optional<int32_t> ClassNamedBy(const Action& action);

// The receiver, if there is one, and then the other objects that the call is given.
std::vector<NameId> Participants(const Action& call);

// Those that a line with this opcode can call, given the class that it names or its receiver's.
std::vector<const Routine*> RoutinesFor(Opcode opcode, const ProjectClass& cls);

// Whether a line with this opcode can do anything with the class.
bool Suits(Opcode opcode, const ProjectClass& cls);

// Null if the class does not list it.
const Routine* FindRoutine(const Action& call, std::optional<int32_t> class_of_receiver);

}  // namespace bridgefuzz

#endif  // FUZZERS_CASE_CALLS_H_
