#ifndef RUNTIME_OBJC_BACK_END_H_
#define RUNTIME_OBJC_BACK_END_H_

// What differs between Apple's Objective-C runtime and GCC's with GNUstep. Weak references and
// death notices, which differ too, have their own header.

#include <objc/message.h>
#include <objc/runtime.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bridge::objc {

// On the main thread, before other threads use Objective-C.
void InitializeBackEnd();

// The function that sends `selector` to `receiver`, to be called with the method's own type.
// `returns_in_memory` is for results that the caller allocates, which some ABIs dispatch apart.
IMP Dispatcher(id receiver, SEL selector, bool returns_in_memory = false);

bool IsTaggedPointer(id object);
bool IsBlock(id object);

// A constant, whose memory holds no retain count.
bool IsConstant(id object);

// Whether -dealloc has begun. The caller is inside it, or else owns the object.
bool IsDeallocating(id object);

void* PushAutoreleasePool();
void PopAutoreleasePool(void* pool);

struct Property {
  std::string name;
  std::string getter;
  std::string setter;  // Empty if it is read-only.
  bool is_boolean = false;
};

// The properties that `cls` itself declares. GCC's runtime records none.
std::vector<Property> DeclaredProperties(Class cls);

// Runs blocks that wait on the main dispatch queue, and says whether there were any. On the main
// thread.
enum class Waiting : uint8_t { kNever, kUntilThereIsWork };
bool RunMainQueue(Waiting waiting);

bool IsMainThread();

// The lowest address of the calling thread's stack.
uintptr_t StackEnd();

}  // namespace bridge::objc

#endif  // RUNTIME_OBJC_BACK_END_H_
