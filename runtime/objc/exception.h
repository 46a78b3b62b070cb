#ifndef RUNTIME_OBJC_EXCEPTION_H_
#define RUNTIME_OBJC_EXCEPTION_H_

#include <objc/objc.h>

namespace bridge::objc {

id CatchException(void (*function)(const void*), const void* context);

// Runs `body`, and returns the Objective-C exception that it raised, or nil. An exception must
// never cross a V8 frame, so whatever JavaScript asks of native code runs in here.
template <typename Body>
[[nodiscard]] id Catch(const Body& body) {
  return CatchException([](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
}

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_EXCEPTION_H_
