#ifndef RUNTIME_BUILTINS_BUILTINS_H_
#define RUNTIME_BUILTINS_BUILTINS_H_

// The globals of a runtime. Native code defines some outright, and offers the rest to the scripts
// beside this file as functions of one `binding` object that no other script sees.

#include <initializer_list>
#include <memory>

#include "runtime/threading/values.h"

namespace bridge {

class WorkerLink;

// A realm with all its parts and globals. `parent` is null unless it is a worker's.
std::shared_ptr<Realm> MakeRuntime(RuntimeOptions options, std::shared_ptr<WorkerLink> parent);

void InstallNativeNames(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallLifetimeBuiltins(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallInterop(const IsolateLock& lock);
void InstallDispatch(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallPromises(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallTimers(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallModules(const IsolateLock& lock, v8::Local<v8::Object> binding);
void InstallWorkers(const IsolateLock& lock, v8::Local<v8::Object> binding,
                    std::shared_ptr<WorkerLink> parent);

// `source` as the body of a function.
v8::MaybeLocal<v8::Function> CompileFunction(const IsolateLock& lock, std::string_view source,
                                             std::string_view name,
                                             std::initializer_list<std::string_view> parameters);

}  // namespace bridge

#endif  // RUNTIME_BUILTINS_BUILTINS_H_
