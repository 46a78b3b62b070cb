#include "runtime/interop/strings.h"

#include "runtime/interop/native_errors.h"
#include "runtime/objc/foundation.h"
#include "runtime/threading/thread_cleanup.h"

namespace bridge {
namespace {

const PerThread<std::u16string> kSpareBuffer("string-buffer");

// Borrows the thread's buffer, so that a conversion nested in another gets one of its own.
struct Buffer {
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    constexpr size_t kWorthKeeping = 4096;
    if (text.capacity() <= kWorthKeeping) kSpareBuffer.Get() = std::move(text);
  }

  std::u16string text = std::exchange(kSpareBuffer.Get(), {});
};

}  // namespace

v8::MaybeLocal<v8::Value> StringToScript(const IsolateLock& lock, id string) {
  Buffer buffer;
  if (!RunNative(lock, [&] { objc::ReadString(string, buffer.text); })) return {};
  if (buffer.text.size() > static_cast<size_t>(v8::String::kMaxLength)) {
    return ThrowRangeError(lock, "The native string is too long");
  }
  return v8::String::NewFromTwoByte(
             lock.isolate(), reinterpret_cast<const uint16_t*>(buffer.text.data()),
             v8::NewStringType::kNormal, static_cast<int>(buffer.text.size()))
      .ToLocalChecked()
      .As<v8::Value>();
}

id StringToNative(const IsolateLock& lock, v8::Local<v8::String> string) {
  Buffer buffer;
  engine::ReadUtf16(lock.isolate(), string, buffer.text);
  if (const id native = objc::MakeString(buffer.text)) return native;
  ThrowTypeError(lock, "Foundation refuses a string with half a surrogate pair");
  return nil;
}

}  // namespace bridge
