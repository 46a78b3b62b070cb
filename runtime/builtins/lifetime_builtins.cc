// What scripts may ask of the collector and of the lifetime modes.

#include "runtime/builtins/builtins.h"
#include "runtime/interop/blocks.h"
#include "runtime/interop/conversion.h"
#include "runtime/interop/structs.h"
#include "runtime/interop/subclass.h"
#include "runtime/interop/wrapping.h"
#include "runtime/lifetime/canary.h"
#include "runtime/lifetime/settings.h"

namespace bridge {
namespace {

// `gc()`, or `gc({type: "minor"})`.
void Collect(const IsolateLock& lock, const CallInfo& info) {
  v8::Local<v8::Value> type = v8::Undefined(lock.isolate());
  if (info[0]->IsObject() && !GetProperty(lock, info[0].As<v8::Object>(), "type").ToLocal(&type)) {
    return;
  }
  lock.Get<Lifetime>().strategy().CatchUp(lock);
  lock.isolate()->RequestGarbageCollectionForTesting(type->StrictEquals(Text(lock, "minor"))
                                                         ? v8::Isolate::kMinorGarbageCollection
                                                         : v8::Isolate::kFullGarbageCollection);
  lock.Get<Lifetime>().FlushReleases(lock);
}

bool IsIgnoredByRelease(const IsolateLock& lock, v8::Local<v8::Value> value) {
  if (!value->IsFunction()) return HostObject::From(value, HostObject::Kind::kStruct).has_value();
  return DescendsFromClass(lock, value) || NativeBlockOf(lock, value) ||
         TypeOfStructConstructor(lock, value) != nullptr;
}

void ReleaseNativeCounterpart(const IsolateLock& lock, const CallInfo& info) {
  if (!CheckArgumentCount(lock, info, 1) || IsIgnoredByRelease(lock, info[0])) return;
  const std::optional<HostObject> host = ResolveHost(info[0]);
  if (host && host->kind() == HostObject::Kind::kWrapper) {
    lock.Get<Lifetime>().ReleaseExplicitly(lock, *host->pointer<Wrapper>());
    return;
  }
  const std::string shown = IsWrapper(host) ? DescribeReleased(*host) : Display(lock, info[0]);
  ThrowError(lock, shown + " is an object which is not a native wrapper.");
}

struct Counter {
  std::string_view name;
  uint64_t LifetimeStats::* count;
};
constexpr auto kCounters = std::to_array<Counter>({
    {"resurrections", &LifetimeStats::resurrections},
    {"collected", &LifetimeStats::collected},
    {"releasedExplicitly", &LifetimeStats::released_explicitly},
    {"releasedAccesses", &LifetimeStats::released_accesses},
    {"stateLostCandidates", &LifetimeStats::state_lost_candidates},
    {"stateLostConfirmed", &LifetimeStats::state_lost_confirmed},
    {"promotions", &LifetimeStats::promotions},
    {"demotions", &LifetimeStats::demotions},
    {"queuedReleases", &LifetimeStats::queued_releases},
    {"canaryStates", &LifetimeStats::canary_states},
    {"canaryNativeDeaths", &LifetimeStats::canary_native_deaths},
    {"canaryInterceptedWrites", &LifetimeStats::canary_intercepted_writes},
});

v8::Local<v8::Array> MapCounters(const IsolateLock& lock, const auto& to_value) {
  std::array<v8::Local<v8::Value>, kCounters.size()> values;
  std::ranges::transform(kCounters, values.begin(), to_value);
  return v8::Array::New(lock.isolate(), values.data(), values.size());
}

// Gives a list, in the order of `counterNames`: a script names its items far faster than V8's API.
void GetStats(const IsolateLock& lock, const CallInfo& info) {
  Lifetime& lifetime = lock.Get<Lifetime>();
  // For a write earlier in this job. As a job ends it catches up by itself.
  lifetime.strategy().CatchUp(lock);
  LifetimeStats stats = lifetime.stats();
  stats.canary_native_deaths += lifetime.strategy().CountStates(lock).unswept;
  info.GetReturnValue().Set(MapCounters(lock, [&](const Counter& counter) {
    return v8::Number::New(lock.isolate(), static_cast<double>(stats.*counter.count));
  }));
}

// With an argument it sets the switch. It returns the switch either way.
template <std::atomic<bool> Settings::* kSwitch>
void Switch(const IsolateLock& /*lock*/, const CallInfo& info) {
  if (info.Length() > 0) ProcessSettings().*kSwitch = info[0]->IsTrue();
  info.GetReturnValue().Set((ProcessSettings().*kSwitch).load());
}

// Whatever has no key stands for itself.
void MakeKey(const IsolateLock& lock, const CallInfo& info) {
  const v8::Local<v8::Value> key = Canary::Of(lock).KeyOf(lock, info[0]);
  info.GetReturnValue().Set(key.IsEmpty() ? info[0] : key);
}

void WrapperOfKey(const IsolateLock& lock, const CallInfo& info) {
  objc::Retained object = Canary::Of(lock).ObjectOf(lock, info[0].As<v8::Object>());
  if (const id alive = object.get()) Return(info, Wrap(lock, alive, std::move(object)));
}

}  // namespace

void InstallLifetimeBuiltins(const IsolateLock& lock, v8::Local<v8::Object> binding) {
  const v8::Local<v8::Object> global = lock.context()->Global();
  DefineFunction(lock, global, "__collect", AsCallback<Collect>);
  DefineFunction(lock, global, "__releaseNativeCounterpart", AsCallback<ReleaseNativeCounterpart>);
  DefineFunction(lock, binding, "readCounters", AsCallback<GetStats>);
  Define(lock, binding, "counterNames",
         MapCounters(lock, [&](const Counter& counter) { return Text(lock, counter.name); }));
  DefineFunction(lock, binding, "throwsOnReleased",
                 AsCallback<Switch<&Settings::throws_on_released>>);
  DefineFunction(lock, binding, "warnings", AsCallback<Switch<&Settings::warnings>>);

  const WrapperLifetime& config = lock.realm().options().lifetime;
  Define(lock, binding, "mode", Text(lock, kModeNames[static_cast<size_t>(config.mode)]));
  Define(lock, binding, "scope", Text(lock, kScopeNames[static_cast<size_t>(config.scope)]));
  if (config.mode != LifetimeMode::kCanary) return;
  // Only a template can hand a private name to a script.
  const v8::Local<v8::ObjectTemplate> names = v8::ObjectTemplate::New(lock.isolate());
  names->Set(Text(lock, "key"), Canary::Of(lock).KeyName(lock));
  v8::Local<v8::Object> private_names;
  if (!names->NewInstance(lock.context()).ToLocal(&private_names)) return;
  Define(lock, binding, "privateNames", private_names);
  DefineFunction(lock, binding, "makeKey", AsCallback<MakeKey>);
  DefineFunction(lock, binding, "wrapperOfKey", AsCallback<WrapperOfKey>);
}

}  // namespace bridge
