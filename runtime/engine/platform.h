#ifndef RUNTIME_ENGINE_PLATFORM_H_
#define RUNTIME_ENGINE_PLATFORM_H_

// The v8::Platform, which gives V8 its threads. There are two, and CMake picks one.

#include <v8.h>

#include <memory>

namespace bridge::engine {

// Once a process, before V8 is initialized.
void StartPlatform();

// V8 posts the isolate's tasks to `tasks`.
v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters,
                        std::shared_ptr<v8::TaskRunner> tasks);
void DeleteIsolate(v8::Isolate* isolate);

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_PLATFORM_H_
