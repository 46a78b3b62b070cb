#include "bridges/builtin/script_api.h"

#include <utility>

#include "bridges/builtin/builtin_run.h"
#include "bridges/builtin/driver.h"
#include "bridges/builtin/ns_text.h"
#include "bridges/builtin/operand_values.h"
#include "bridges/builtin/project_classes.h"
#include "fuzzers/case/value_types.h"
#include "fuzzers/fixtures/ledger.h"
#include "fuzzers/fixtures/objc/fixtures.h"
#include "fuzzers/fixtures/objc/line_plan.h"
#include "host/fixture_library.h"

namespace bridgefuzz {
namespace {

// ---- Reports ----

void ReportSighting(int runtime, int role, int name, int serial, int answered, bool has_value,
                    int value, bool hidden, int link, bool in_weak_map, bool in_weak_set,
                    int weak_link) {
  Ledger::Get().Record(Sighting{runtime, static_cast<Sighting::Role>(role), name, serial, answered,
                                has_value ? std::optional(value) : std::nullopt, hidden, link,
                                in_weak_map, in_weak_set, weak_link});
}

void ReportReply(int status, int number, int object, NSString* text) {
  Ledger::Get().Record(Reply{static_cast<Reply::Status>(status), number, object, TextOf(text)});
}

void ReportCallback(int runtime, int kind, int id) {
  Ledger::Get().Record(Callback{runtime, static_cast<Callback::Kind>(kind), id});
}

void ReportCounter(int runtime, int counter, int value) {
  Ledger::Get().Record(CounterRead{runtime, static_cast<Counter>(counter), value});
}

NSString* ExchangeStack(NSString* stack) {
  return StringOf(Ledger::Get().ExchangeScriptStack(TextOf(stack)));
}

void NoteProgress(NSString* progress) { BuiltinRun::Current().NoteProgress(TextOf(progress)); }

// ---- The case's objects ----

int ShapeOf(int name) { return static_cast<int>(NativeSide::Current().ShapeOf(name)); }
id Named(int name) { return static_cast<id>(NativeSide::Current().AddressOf(name)); }
id NamedRetained(int name) { return [Named(name) retain]; }
// A bare pointer owns nothing, and a collection may come before the script has used it. A group
// only runs if its objects are sure to last, and there a retain would add points to its schedule.
id NamedPointer(int name) {
  return BuiltinRun::Current().is_racing() ? Named(name) : [NamedRetained(name) autorelease];
}
int NameOf(id object) {
  if (object == nil) return kNil;
  line_plan::Reach(line_plan::Site::kMethod);
  return Ledger::Get().NameOf(object);
}
void NameNext(int name) { [FuzzObject nameNext:name]; }
void Create(Class fixture_class) { (void)[[fixture_class alloc] init]; }
void Autorelease(int name) { [Named(name) autorelease]; }
void Visit(int name, void (^visit)(id)) { visit(Named(name)); }
void Store(int name, id* out, int /*unused*/) { *out = Named(name); }
bool Keep(int name, id passed) { return NativeSide::Current().Keep(name, passed); }

int IndexOf(int array, int element) {
  return static_cast<int>([Named(array) indexOfObjectIdenticalTo:Named(element)]);
}

// ---- The project ----

ProjectRun& Project() { return BuiltinRun::Current().project(); }

int FormOf(int index) { return static_cast<int>(Project().call().operands[index].form); }

// A number, a name, or kNil.
int ValueOf(int index) {
  const Operand& operand = Project().call().operands[index];
  return operand.is_named || kNumberedForms.Has(operand.form) ? operand.value : kNil;
}

const Parameter& ParameterAt(int index) { return Project().routine().parameters[index]; }

NSString* StringAt(int index) { return StringOf(StringFor(ParameterAt(index), ValueOf(index))); }
void* MakeValue(int index) { return Project().MakeValue(index); }
bool IsClassValue(int index) { return ParameterAt(index).value_type == kClassValue; }
bool ReturnsObject(int index) { return ParameterAt(index).returns_object; }

// A bit for each parameter of the block.
int Continuations(int index) {
  int bits = 0;
  for (const int32_t position : ParameterAt(index).continuations) bits |= 1 << position;
  return bits;
}

NSString* CallTitle() { return StringOf(Project().routine().title); }
bool CallsInitializer() { return Project().routine().is_initializer; }
int ResultClass() { return Project().routine().result.value_or(kNil); }

// The first after `name` that the project's code may be holding, or kNil.
int NextEntrusted(int name) {
  const std::vector<Object>& objects = BuiltinRun::Current().world().objects;
  while (std::cmp_less(++name, objects.size())) {
    if (objects[name].entrusted && Named(name) != nil) return name;
  }
  return kNil;
}

// ---- The driver ----

int StartingRuntime() { return Driver::Starting().id(); }
void Connect(Driver::Block block) { Driver::Starting().Connect(block); }
int Collections(int runtime) { return Driver::Of(runtime).collections(); }
void ShutDown(int runtime) { Driver::Of(runtime).ShutDown(); }
void RunWorkerLine(int runtime) { Driver::Of(runtime).thread().RunPostedWork(); }
void WorkerIdle(int runtime) { Driver::Of(runtime).thread().NoteIdle(); }
NSString* FolderOfScripts() { return StringOf(Driver::Folder().string()); }

}  // namespace

bridge::Metadata ScriptApi() {
  return {.methods = FuzzObjectMetadata(),
          .functions = {
              Declared("fuzzReportSighting", "viiiiiBiBiBBi", ReportSighting),
              Declared("fuzzReportReply", "viii@", ReportReply),
              Declared("fuzzReportCallback", "viii", ReportCallback),
              Declared("fuzzReportCounter", "viii", ReportCounter),
              Declared("fuzzExchangeStack", "@@", ExchangeStack),
              Declared("fuzzNoteProgress", "v@", NoteProgress),
              Declared("fuzzShapeOf", "ii", ShapeOf),
              Declared("fuzzNamed", "@i", Named),
              Declared("fuzzNamedRetained", "@i", NamedRetained, bridge::Ownership::kRetained),
              Declared("fuzzNamedPointer", "^vi", NamedPointer),
              Declared("fuzzNamedBlock", "@?<i@?>i", Named),
              Declared("fuzzNamedFunction", "@?<@@?i>i", Named),
              Declared("fuzzNameOf", "i@", NameOf),
              Declared("fuzzNameOfBlock", "i@?<i@?>", NameOf),
              Declared("fuzzNameNext", "vi", NameNext),
              Declared("fuzzReenter", "vi", line_plan::Reenter),
              Declared("fuzzCreate", "v#", Create),
              Declared("fuzzAutorelease", "vi", Autorelease),
              Declared("fuzzVisit", "vi@?<v@?@>", Visit),
              Declared("fuzzVisitStackBlock", "vi@?<v@?@?<i@?>>", WithStackBlock),
              Declared("fuzzStore", "vi^@i", Store),
              Declared("fuzzKeep", "Bi@", Keep),
              Declared("fuzzKeepFunction", "Bi@?<@@?i>", Keep),
              Declared("fuzzIndexOf", "iii", IndexOf),
              Declared("fuzzTrackInstance", "BiiB@", TrackInstance),
              Declared("fuzzTrackNewInstance", "BiiB@", TrackNewInstance),
              Declared("fuzzFormOf", "ii", FormOf),
              Declared("fuzzValueOf", "ii", ValueOf),
              Declared("fuzzStringAt", "@i", StringAt),
              Declared("fuzzMakeValue", "^vi", MakeValue),
              Declared("fuzzIsClassValue", "Bi", IsClassValue),
              Declared("fuzzReturnsObject", "Bi", ReturnsObject),
              Declared("fuzzContinuations", "ii", Continuations),
              Declared("fuzzCallTitle", "@", CallTitle),
              Declared("fuzzCallsInitializer", "B", CallsInitializer),
              Declared("fuzzResultClass", "i", ResultClass),
              Declared("fuzzNextEntrusted", "ii", NextEntrusted),
              Declared("fuzzStartingRuntime", "i", StartingRuntime),
              Declared("fuzzConnect", "v@?<v@?iiiiiiii>", Connect),
              Declared("fuzzCollections", "ii", Collections),
              Declared("fuzzShutDown", "vi", ShutDown),
              Declared("fuzzRunWorkerLine", "vi", RunWorkerLine),
              Declared("fuzzWorkerIdle", "vi", WorkerIdle),
              Declared("fuzzScriptFolder", "@", FolderOfScripts),
          }};
}

}  // namespace bridgefuzz
