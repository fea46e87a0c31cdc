#include "worldfarm/util/disjoint_sets.hpp"

#include <gtest/gtest.h>

namespace worldfarm {
namespace {

TEST(DisjointSets, RootIsTheLowestIndexOfItsSet) {
  DisjointSets<> sets(5);
  EXPECT_EQ(sets.add_element(), 5);
  EXPECT_EQ(sets.size(), 6);
  sets.merge_sets(4, 5);
  sets.merge_sets(5, 1);
  sets.merge_sets(3, 2);
  for (const int element : {1, 4, 5}) EXPECT_EQ(sets.find_root(element), 1);
  for (const int element : {2, 3}) EXPECT_EQ(sets.find_root(element), 2);
  EXPECT_EQ(sets.find_root(0), 0);
}

TEST(DisjointSets, OffsetsSurvivePathCompression) {
  constexpr int element_count = 20;
  DisjointSets<int> sets(element_count);
  // position(i) = i * i. Merging from the highest index down builds one long chain.
  for (int i = element_count - 1; i > 0; --i) {
    ASSERT_TRUE(i % 2 == 0 ? sets.merge_sets(i, i - 1, 2 * i - 1)
                           : sets.merge_sets(i - 1, i, 1 - 2 * i));
  }
  for (int i = element_count - 1; i >= 0; --i) {
    const auto [root, offset] = sets.find_root_offset(i);
    EXPECT_EQ(root, 0);
    EXPECT_EQ(offset, i * i);
  }
}

TEST(DisjointSets, DetectsACycleWithANonzeroOffset) {
  DisjointSets<int> sets(4);
  ASSERT_TRUE(sets.merge_sets(1, 0, 1));
  ASSERT_TRUE(sets.merge_sets(3, 2, 2));
  ASSERT_TRUE(sets.merge_sets(3, 1, 4));  // positions: 0, 1, 3, 5
  EXPECT_TRUE(sets.merge_sets(2, 1, 2));
  EXPECT_FALSE(sets.merge_sets(2, 1, 3));
  EXPECT_EQ(sets.find_root_offset(2).offset, 3);
}

}  // namespace
}  // namespace worldfarm
