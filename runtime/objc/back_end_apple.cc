#include <pthread.h>

#include <cstdlib>

#include "runtime/objc/classes.h"
#include "runtime/objc/retained.h"

// Declared here so that this file compiles without the frameworks' headers.
// NOLINTBEGIN(readability-identifier-naming): Apple's names.
extern "C" void* objc_autoreleasePoolPush();
extern "C" void objc_autoreleasePoolPop(void* pool);
extern "C" const void* const kCFRunLoopDefaultMode;
extern "C" int32_t CFRunLoopRunInMode(const void* mode, double seconds,
                                      unsigned char return_after_source);
// NOLINTEND(readability-identifier-naming)

namespace bridge::objc {
namespace {

std::optional<std::string> Attribute(objc_property_t property, const char* name) {
  const MallocPointer<char> value(property_copyAttributeValue(property, name));
  if (value == nullptr) return std::nullopt;
  return value.get();
}

}  // namespace

void InitializeBackEnd() {
  const AutoreleasePool pool;
  SendToClass<"NSThread", "currentThread">();
}

IMP Dispatcher(id /*receiver*/, SEL /*selector*/, [[maybe_unused]] bool returns_in_memory) {
#if defined(__x86_64__)
  if (returns_in_memory) return AsImplementation(objc_msgSend_stret);
#endif
  return AsImplementation(objc_msgSend);
}

bool IsTaggedPointer(id object) {
  const auto bits = reinterpret_cast<uintptr_t>(object);
#if defined(__x86_64__)
  return (bits & 1U) != 0;
#else
  return (bits >> 63U) != 0;
#endif
}

bool IsBlock(id object) { return IsA<"NSBlock">(object); }

bool IsConstant(id object) {
  return IsTaggedPointer(object) || object_getClass(object) == ClassNamed<"__NSCFConstantString">();
}

void* PushAutoreleasePool() { return objc_autoreleasePoolPush(); }

void PopAutoreleasePool(void* pool) { objc_autoreleasePoolPop(pool); }

std::vector<Property> DeclaredProperties(Class cls) {
  unsigned count = 0;
  const MallocPointer<objc_property_t> list(class_copyPropertyList(cls, &count));
  std::vector<Property> properties;
  for (objc_property_t declared : std::span(list.get(), count)) {
    const std::string name = property_getName(declared);
    properties.push_back({
        .name = name,
        .getter = Attribute(declared, "G").value_or(name),
        .setter = Attribute(declared, "R") ? "" : Attribute(declared, "S").value_or(SetterOf(name)),
        // Where BOOL is a signed char, hardly any property is a real one.
        .is_boolean =
            std::is_signed_v<BOOL> && Attribute(declared, "T") == "c" && name != "charValue",
    });
  }
  return properties;
}

bool RunMainQueue(Waiting waiting) {
  constexpr int32_t kHandledSource = 4;  // kCFRunLoopRunHandledSource
  constexpr double kForever = 1e10;
  const AutoreleasePool pool;
  return CFRunLoopRunInMode(kCFRunLoopDefaultMode, waiting == Waiting::kNever ? 0 : kForever, 1) ==
         kHandledSource;
}

bool IsMainThread() { return pthread_main_np() != 0; }

uintptr_t StackEnd() {
  return reinterpret_cast<uintptr_t>(pthread_get_stackaddr_np(pthread_self())) -
         pthread_get_stacksize_np(pthread_self());
}

}  // namespace bridge::objc
