#include "runtime/lifetime/wrapper_table.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace bridge {
namespace {

// The addresses are so close that groups fill and empty, and differ in every bit of a place.
TEST(DenseTables, AgreeWithAnOrderedMap) {
  std::mt19937_64 random(1);
  objc::DenseSet set;
  WrapperTable table;
  std::map<id, Wrapper*> expected;
  for (int step = 0; step < 100'000; ++step) {
    const id object = std::bit_cast<id>(random() & 0x8000'0000'0000'07f9U);
    const auto found = expected.find(object);
    const bool is_known = found != expected.end();
    ASSERT_EQ(set.Contains(object), is_known);
    ASSERT_EQ(table.Find(object), is_known ? found->second : nullptr);
    const bool is_filling = step / 10'000 % 2 == 1;
    if (is_filling) {
      ASSERT_EQ(set.Add(object), !is_known);
      if (!is_known) expected[object] = &table.Add(object);
    } else if (is_known) {
      set.Remove(object);
      table.Remove(*found->second);
      expected.erase(found);
    }
    ASSERT_EQ(table.size(), expected.size());
  }
  std::multiset<Wrapper*> visited;
  table.ForEach([&](Wrapper* record) { visited.insert(record); });
  EXPECT_EQ(visited.size(), expected.size());
  for (const auto& [object, record] : expected) {
    EXPECT_EQ(visited.count(record), 1U);
    table.Remove(*record);
  }
}

}  // namespace
}  // namespace bridge
