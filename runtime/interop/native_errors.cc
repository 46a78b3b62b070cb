#include "runtime/interop/native_errors.h"

#include "runtime/interop/conversion.h"
#include "runtime/objc/foundation.h"

namespace bridge {
namespace {

struct Details {
  std::string message;
  std::string name;
  std::string domain;
  std::optional<intptr_t> code;
};

// An object of any class may be raised or given as an error, and may raise when it is asked.
template <typename Read>
void Throw(const IsolateLock& lock, id native, Read read) {
  Details details;
  if (objc::Catch([&] { read(details); }) != nil) details.message = object_getClassName(native);
  v8::Local<v8::Value> wrapper;
  if (!ObjectToScript(lock, native).ToLocal(&wrapper)) return;
  const auto error = v8::Exception::Error(Text(lock, details.message)).As<v8::Object>();
  if (!details.name.empty()) Define(lock, error, "name", Text(lock, details.name));
  if (details.code) {
    Define(lock, error, "code",
           v8::Number::New(lock.isolate(), static_cast<double>(*details.code)));
    Define(lock, error, "domain", Text(lock, details.domain));
  }
  Define(lock, error, "nativeException", wrapper);
  lock.Throw(error);
}

}  // namespace

void ThrowNativeException(const IsolateLock& lock, id exception) {
  Throw(lock, exception, [&](Details& details) {
    if (objc::IsA<"NSException">(exception)) {
      details.name = objc::ToUtf8(objc::Send<"name">(exception));
      details.message = objc::ToUtf8(objc::Send<"reason">(exception));
    } else {
      details.message = objc::ToUtf8(objc::Send<"description">(exception));
    }
  });
}

void ThrowNativeError(const IsolateLock& lock, id error) {
  Throw(lock, error, [&](Details& details) {
    details.message = objc::ToUtf8(objc::Send<"localizedDescription">(error));
    details.domain = objc::ToUtf8(objc::Send<"domain">(error));
    details.code = objc::Send<"code", intptr_t>(error);
  });
}

}  // namespace bridge
