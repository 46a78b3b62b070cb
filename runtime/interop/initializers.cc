#include "runtime/interop/initializers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "runtime/interop/conversion.h"
#include "runtime/interop/metadata.h"
#include "runtime/interop/wrapping.h"

namespace bridge {
namespace {

using Kind = Type::Kind;

struct Candidate {
  const Member* member;
  const NativeMethod* method;
};

// By selector, so that an override hides what it overrides. Foundation's private ones are left out:
// they differ between platforms, and nothing says what they take.
std::map<std::string, Candidate> InitializersOf(const ClassMembers& own) {
  std::map<std::string, Candidate> found;
  for (const ClassMembers* members = &own; members != nullptr; members = members->inherited()) {
    for (const auto& [name, member] : members->own()) {
      for (const NativeMethod& method : member.methods) {
        if (method.family == NativeMethod::Family::kInit &&
            (method.is_declared || !IsOfFoundation(method.owner)))
          found.emplace(sel_getName(method.selector), Candidate{&member, &method});
      }
    }
  }
  return found;
}

// "initWithContentsOfURL:encoding:" gives contentsOfURL and encoding, and "initWithURL:" gives URL.
std::vector<std::string> ParameterNamesOf(std::string_view selector) {
  selector.remove_prefix(selector.starts_with("initWith") ? 8 : 4);
  std::vector<std::string> names;
  for (size_t end = 0; (end = selector.find(':')) != std::string_view::npos;
       selector.remove_prefix(end + 1)) {
    names.emplace_back(selector.substr(0, end));
  }
  if (!names.empty() && !names[0].empty() && std::isupper(static_cast<uint8_t>(names[0][1])) == 0)
    names[0][0] = static_cast<char>(std::tolower(static_cast<uint8_t>(names[0][0])));
  return names;
}

// The parameters that the keys of `named` stand for, in order. Empty unless they are just those.
std::vector<std::string> NamesIn(const IsolateLock& lock, v8::Local<v8::Object> named, size_t keys,
                                 std::string_view selector, const NativeMethod& method) {
  std::vector<std::string> names = ParameterNamesOf(selector);
  if (method.ends_in_error && names.size() == keys + 1) names.pop_back();
  const auto has = [&](const std::string& name) {
    return named->HasOwnProperty(lock.context(), Text(lock, name)).FromMaybe(false);
  };
  return names.size() == keys && std::ranges::all_of(names, has) ? names : decltype(names)();
}

// That of the object which `value` becomes.
Class ClassOfValue(v8::Local<v8::Value> value) {
  if (const std::optional<HostObject> host = ResolveHost(value)) {
    return host->kind() == HostObject::Kind::kWrapper
               ? object_getClass(host->pointer<Wrapper>()->object)
               : Nil;
  }
  if (value->IsString()) return objc::ClassNamed<"NSString">();
  if (value->IsNumber() || value->IsBoolean() || value->IsBigInt())
    return objc::ClassNamed<"NSNumber">();
  if (value->IsDate()) return objc::ClassNamed<"NSDate">();
  if (value->IsArray()) return objc::ClassNamed<"NSArray">();
  if (value->IsArrayBuffer() || value->IsArrayBufferView()) return objc::ClassNamed<"NSData">();
  return value->IsObject() && !value->IsFunction() ? objc::ClassNamed<"NSDictionary">() : Nil;
}

enum class Fit : uint8_t { kNone, kPossible, kNatural };

Fit FitOf(const Type& type, v8::Local<v8::Value> value) {
  const auto natural_if = [](bool natural, bool possible = false) {
    if (natural) return Fit::kNatural;
    return possible ? Fit::kPossible : Fit::kNone;
  };
  const bool is_nil = value->IsNullOrUndefined();
  const std::optional<HostObject> host = ResolveHost(value);
  const auto is_host = [&](HostObject::Kind kind) { return host && host->kind() == kind; };
  const bool is_buffer = value->IsArrayBuffer() || value->IsArrayBufferView();
  switch (type.kind) {
    case Kind::kBool:
      return natural_if(value->IsBoolean(), value->IsNumber());
    case Kind::kSigned:
    case Kind::kUnsigned:
      return natural_if(value->IsInt32() || value->IsBigInt(),
                        value->IsNumber() || value->IsBoolean());
    case Kind::kFloat:
      return natural_if(value->IsNumber() && !value->IsInt32() && type.size == sizeof(double),
                        value->IsNumber());
    case Kind::kObject: {
      const Class wanted = type.tag.empty() ? Nil : objc_lookUpClass(type.tag.c_str());
      return natural_if(
          wanted != Nil && objc::InheritsFrom(ClassOfValue(value), wanted),
          is_nil || wanted == Nil || (type.tag == "NSArray" && value->IsTypedArray()));
    }
    case Kind::kBlock:
    case Kind::kClass:
      return natural_if(value->IsFunction(), is_nil);
    case Kind::kSelector:
    case Kind::kCString:
      return natural_if(false, is_nil || value->IsString());
    case Kind::kPointer: {
      // Bytes are as much a buffer's nature as an NSData is, but they are no list of objects.
      const Kind target = type.members.empty() ? Kind::kVoid : type.members[0].kind;
      return natural_if(is_host(HostObject::Kind::kPointer) ||
                            is_host(HostObject::Kind::kReference) ||
                            (is_buffer && target != Kind::kObject),
                        is_nil || is_host(HostObject::Kind::kQueue));
    }
    case Kind::kStruct:
      return natural_if(is_host(HostObject::Kind::kStruct),
                        ClassOfValue(value) == objc::ClassNamed<"NSDictionary">() && !host);
    default:
      return Fit::kNone;
  }
}

// 0 if the method cannot take the arguments.
int ScoreOf(const NativeMethod& method, const std::vector<v8::Local<v8::Value>>& arguments) {
  const bool is_whole = method.argument_count == arguments.size();
  if (!is_whole && !(method.ends_in_error && method.argument_count == arguments.size() + 1))
    return 0;
  int score = is_whole ? 1 : 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Fit fit = FitOf(method.signature->parameters()[i + 2], Unboxed(arguments[i]));
    if (fit == Fit::kNone) return 0;
    score += 2 * static_cast<int>(fit);
  }
  return score;
}

}  // namespace

std::optional<Initialization> ChooseInitializer(const IsolateLock& lock, Class cls,
                                                const CallInfo& info) {
  const auto candidates = InitializersOf(ClassMembers::OfInstances(cls, lock.surface()));
  std::vector<v8::Local<v8::Value>> arguments;
  v8::Local<v8::Array> keys;
  if (info.Length() == 1 && !ResolveHost(info[0]) &&
      ClassOfValue(info[0]) == objc::ClassNamed<"NSDictionary">()) {
    const auto named = info[0].As<v8::Object>();
    if (!named->GetOwnPropertyNames(lock.context()).ToLocal(&keys)) return std::nullopt;
    for (const auto& [selector, candidate] : candidates) {
      for (const std::string& name :
           NamesIn(lock, named, keys->Length(), selector, *candidate.method)) {
        if (!GetProperty(lock, named, name).ToLocal(&arguments.emplace_back())) return std::nullopt;
      }
      if (!arguments.empty()) return Initialization{candidate.member, selector, arguments};
    }
  }

  for (int i = 0; i < info.Length(); ++i) arguments.push_back(info[i]);
  std::map<int, std::vector<std::string>, std::greater<>> by_score;
  for (const auto& [selector, candidate] : candidates) {
    if (const int score = ScoreOf(*candidate.method, arguments))
      by_score[score].push_back(selector);
  }
  if (by_score.empty()) {
    return ThrowTypeError(
        lock, fmt::format("No initializer of {} takes these arguments", class_getName(cls)));
  }
  const std::vector<std::string>& best = by_score.begin()->second;
  if (best.size() == 1) return Initialization{candidates.at(best[0]).member, best[0], arguments};
  return ThrowTypeError(lock,
                        fmt::format("Several initializers of {} take these arguments: {}. Name "
                                    "the arguments, as in new C({{capacity: 2}})",
                                    class_getName(cls), fmt::join(best, " ")));
}

}  // namespace bridge
