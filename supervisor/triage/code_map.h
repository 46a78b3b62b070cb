#ifndef SUPERVISOR_TRIAGE_CODE_MAP_H_
#define SUPERVISOR_TRIAGE_CODE_MAP_H_

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "fuzzers/case/outcome.h"
#include "supervisor/session/log_reader.h"
#include "supervisor/session/session.h"

namespace bridgefuzz {

// Turns addresses of a variant's processes into lines of the bridge and the project.
class CodeMap {
 public:
  CodeMap(Session& session, const Variant& variant);

  // For each address its lines, of which all but the last are inlined. There are none for other
  // code, such as the harness's or V8's.
  std::map<CodeAddress, std::vector<CodeLine>> LinesAt(
      std::span<const CodeAddress> addresses) const;

  // Gives the calls of `object` their native stacks, or all calls if it is empty.
  void NameCallers(std::vector<Step>& timeline, const std::string& object) const;

  // Without its indent. Empty if the file is not at hand.
  std::string SourceOf(const CodeLine& line) const;

  OwnCode own_code() const { return reader_.own_code(); }

 private:
  Session& session_;
  const Variant variant_;
  const LogReader reader_;
};

// A finding stands without its stacks and suspects, so an error in `explain` is only a warning.
void TryToExplain(Session& session, const std::function<void()>& explain);

}  // namespace bridgefuzz

#endif  // SUPERVISOR_TRIAGE_CODE_MAP_H_
