#include <dlfcn.h>
#include <fmt/format.h>

#include "benchmarks/rows.h"
#include "benchmarks/subject.h"

extern "C" const char* BenchCalleeName();  // In callee.mm.

namespace bridgefuzz {
namespace {

constexpr int64_t kCalls = 2'000'000;

std::string LibraryOf(const char* symbol) {
  Dl_info library = {};
  if (dladdr(dlsym(RTLD_DEFAULT, symbol), &library) == 0) GiveUp(fmt::format("no {}", symbol));
  return library.dli_fname;
}

// Defines `name(count)`, which throws unless `expression` gives 7 each time.
std::string Loop(std::string_view name, std::string_view expression) {
  return fmt::format(R"(
    function {}(count) {{
      let sum = 0;
      for (let i = 0; i < count; ++i) sum += {};
      if (sum !== 7 * count) throw new Error("a wrong result");
    }})",
                     name, expression);
}

// koffi_call.mjs makes the row's call there, with the classes of `library`.
void CompareWithKoffi(const Request& request, const std::string& prelude, std::string_view call,
                      const std::string& library) {
  Subject subject(request.mode, prelude + Loop("call", call));
  // koffi needs Node, which is a launcher for the very library that this program has linked.
  const std::vector<std::string> koffi = {request.operands.at(0),
                                          request.root / "benchmarks" / "koffi_call.mjs",
                                          request.row,
                                          LibraryOf("objc_getClass"),
                                          library,
                                          std::to_string(kCalls),
                                          bridge::EngineVersion()};
  Compare(request, subject.Repeating(fmt::format("call({})", kCalls), kCalls),
          {[&](benchmark::State& state) {
             while (state.KeepRunning()) state.SetIterationTime(std::stod(OutputOf(koffi)));
             state.SetItemsProcessed(state.iterations() * kCalls);
           },
           true});
}

}  // namespace

void CallVsKoffi(const Request& request) {
  CompareWithKoffi(request, "const number = NSNumber.alloc().initWithInt(7);", "number.longValue()",
                   LibraryOf("NSTemporaryDirectory"));
}

void CallWithArguments(const Request& request) {
  CompareWithKoffi(request, fmt::format("const callee = {}.new();", BenchCalleeName()),
                   "callee.ifSameTwice(callee, 3.5)", LibraryOf("BenchCalleeName"));
}

void CanaryWeakMap(const Request& request) {
  Subject subject(request.mode, R"(
    const keys = Array.from({length: 16}, function () { return this.new(); }, NSObject.extend({}));
    const entries = keys.map((key) => [key, 7]);
    const canary = new WeakMap(entries);
    const builtin = new (Object.getPrototypeOf(WeakMap))(entries);)" +
                                    Loop("ours", "canary.get(keys[i & 15])") +
                                    Loop("reference", "builtin.get(keys[i & 15])"));
  Compare(request, subject.Repeating(fmt::format("ours({})", kCalls), kCalls),
          subject.Repeating(fmt::format("reference({})", kCalls), kCalls));
}

void ArrayRoundTrip(const Request& request) {
  constexpr int64_t kArrays = 20'000;
  const std::string prelude =
      Loop("send", "7 * NSArray.arrayWithArray([{a: 1}]).objectAtIndex(0).a");
  // The arrays are autoreleased, so only the next job's collection can free them.
  const std::string batch = fmt::format("gc(); send({})", kArrays);
  Subject canary(request.mode, prelude);
  Subject resurrecting(Mode::kResurrecting, prelude);
  Compare(request, canary.Repeating(batch, kArrays), resurrecting.Repeating(batch, kArrays));
}

}  // namespace bridgefuzz
