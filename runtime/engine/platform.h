#ifndef RUNTIME_ENGINE_PLATFORM_H_
#define RUNTIME_ENGINE_PLATFORM_H_

// The v8::Platform, which gives V8 its threads and task queues. There are two, and CMake picks one.

#include <v8.h>

namespace bridge::engine {

// Once a process, before V8 is initialized.
void StartPlatform();

v8::Isolate* NewIsolate(const v8::Isolate::CreateParams& parameters);
void DeleteIsolate(v8::Isolate* isolate);

// Runs one task that V8 has posted for `isolate`, such as a FinalizationRegistry's cleanup, and
// says whether there was one.
bool RunEngineTask(v8::Isolate* isolate);

}  // namespace bridge::engine

#endif  // RUNTIME_ENGINE_PLATFORM_H_
