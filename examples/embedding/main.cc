// Embeds the bridge: gives scripts a C function, runs one, and checks that nothing is left behind.

#include <bridge.h>

#include <cstdio>

namespace {

int total = 0;

void AddToTotal(int amount) { total += amount; }

constexpr std::string_view kScript = R"(
  const list = NSMutableArray.new();
  const item = NSObject.new();
  item.weight = 40;
  list.addObject(item);
  list.addObject(2);
  dispatch_async(dispatch_get_global_queue(qos_class_t.QOS_CLASS_DEFAULT, 0), () => {
    AddToTotal(list[0].weight + list[1]);
  });
)";

}  // namespace

int main() {
  bridge::Initialize();
  const bridge::Metadata metadata = {
      .functions = {{"AddToTotal", "vi", reinterpret_cast<void*>(AddToTotal)}},
  };
  if (const std::optional<std::string> problem = bridge::Declare(metadata)) {
    std::fprintf(stderr, "%s\n", problem->c_str());
    return 1;
  }

  auto runtime = bridge::Runtime::Create({
      .lifetime = {.mode = bridge::LifetimeMode::kCanary, .scope = bridge::LifetimeScope::kAll},
  });
  runtime->Evaluate(kScript, "example.js");
  runtime->RunUntilIdle();
  runtime.reset();

  std::printf("total %d, retains left %zu\n", total, bridge::TakeProcessCensus().retains);
}
