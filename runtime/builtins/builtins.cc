#include "runtime/builtins/builtins.h"

#include <array>

#include "runtime/interop/bindings.h"
#include "runtime/interop/memory.h"
#include "runtime/interop/structs.h"
#include "runtime/lifetime/lifetime.h"
#include "runtime/lifetime/references.h"
#include "runtime/threading/script_error.h"

namespace bridge {
namespace {

struct Script {
  std::string_view name;
  std::string_view source;
};

// In the order they run.
constexpr auto kScripts = std::to_array<Script>({
    {
        "globals.js",
#include "runtime/builtins/globals.js.inc"
    },
    {
        "events.js",
#include "runtime/builtins/events.js.inc"
    },
    {
        "timers.js",
#include "runtime/builtins/timers.js.inc"
    },
    {
        "promises.js",
#include "runtime/builtins/promises.js.inc"
    },
    {
        "dispatch.js",
#include "runtime/builtins/dispatch.js.inc"
    },
    {
        "typescript.js",
#include "runtime/builtins/typescript.js.inc"
    },
    {
        "weak_collections.js",
#include "runtime/builtins/weak_collections.js.inc"
    },
    {
        "runtime_module.js",
#include "runtime/builtins/runtime_module.js.inc"
    },
    {
        "modules.js",
#include "runtime/builtins/modules.js.inc"
    },
    {
        "workers.js",
#include "runtime/builtins/workers.js.inc"
    },
});

void SetHook(const IsolateLock& lock, const CallInfo& info) {
  SetHidden(lock, lock.context()->Global(), Display(lock, info[0]), info[1]);
}

void Log(const IsolateLock& lock, const CallInfo& info) {
  lock.realm().Log(static_cast<ConsoleLevel>(info[0].As<v8::Int32>()->Value()),
                   Display(lock, info[1]));
}

void ReportError(const IsolateLock& lock, const CallInfo& info) {
  lock.realm().Report(lock, info[0]);
}

void QueueMicrotask(const IsolateLock& lock, const CallInfo& info) {
  if (info[0]->IsFunction()) {
    lock.isolate()->EnqueueMicrotask(info[0].As<v8::Function>());
  } else {
    ThrowTypeError(lock, "queueMicrotask expects a function");
  }
}

void RunScripts(const IsolateLock& lock, v8::Local<v8::Value> binding) {
  for (const Script& script : kScripts) {
    const std::string name = fmt::format("{}{}", kBuiltinScriptPrefix, script.name);
    v8::Local<v8::Function> function;
    if (!CompileFunction(lock, script.source, name, {"binding"}).ToLocal(&function) ||
        function->Call(lock.context(), binding, 1, &binding).IsEmpty()) {
      return;
    }
  }
}

}  // namespace

std::shared_ptr<Realm> MakeRuntime(RuntimeOptions options, std::shared_ptr<WorkerLink> parent) {
  std::shared_ptr<Realm> realm = Realm::Create(std::move(options));
  realm->Enter([&](const IsolateLock& lock) {
    realm->Install(lock, std::make_unique<References>());
    realm->Install(lock, std::make_unique<Lifetime>(realm->options().lifetime));
    realm->Install(lock, std::make_unique<Bindings>(lock));
    realm->Install(lock, std::make_unique<Structs>());
    realm->Install(lock, std::make_unique<Memory>(lock));

    const v8::Local<v8::Object> binding = v8::Object::New(lock.isolate());
    DefineFunction(lock, binding, "setHook", AsCallback<SetHook>);
    DefineFunction(lock, binding, "log", AsCallback<Log>);
    DefineFunction(lock, binding, "reportError", AsCallback<ReportError>);
    DefineFunction(lock, lock.context()->Global(), "queueMicrotask", AsCallback<QueueMicrotask>);
    InstallNativeNames(lock, binding);
    InstallLifetimeBuiltins(lock, binding);
    InstallInterop(lock);
    InstallDispatch(lock, binding);
    InstallPromises(lock, binding);
    InstallTimers(lock, binding);
    InstallModules(lock, binding);
    InstallWorkers(lock, binding, std::move(parent));
    RunScripts(lock, binding);
  });
  return realm;
}

v8::MaybeLocal<v8::Function> CompileFunction(const IsolateLock& lock, std::string_view source,
                                             std::string_view name,
                                             std::initializer_list<std::string_view> parameters) {
  std::vector<v8::Local<v8::String>> names;
  for (const std::string_view parameter : parameters) names.push_back(Text(lock, parameter));
  v8::ScriptCompiler::Source body(Text(lock, source),
                                  engine::OriginNamed(lock.isolate(), Text(lock, name)));
  return v8::ScriptCompiler::CompileFunction(lock.context(), &body, names.size(), names.data());
}

}  // namespace bridge
