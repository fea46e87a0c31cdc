// A configuration and a model version determine one world. If a digest here changes, increment
// `model_version`.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <string>
#include <string_view>

#include "support/shell.hpp"
#include "worldfarm/execution/simd.hpp"
#include "worldfarm/simulation/simulation.hpp"

namespace worldfarm::test {
namespace {

static_assert(model_version == 2, "record the digests of the new model");
static_assert(oldest_equivalent_unrefined_model == 1,
              "increment it too if the digest of an unrefined world changes");

SimulationConfig make_small_config(Topology topology, Wrap wrap) {
  SimulationConfig config;
  config.seed = 2027;
  config.size = {96, 64};
  config.topology = topology;
  config.wrap = wrap;
  return config;
}

std::string compute_digest(const SimulationConfig& config) { return digest(make_world(config)); }

void expect_topology_digests() {
  EXPECT_EQ(compute_digest(make_small_config(Topology::square, Wrap::none)), "a75a91fbe291e536");
  EXPECT_EQ(compute_digest(make_small_config(Topology::iso, Wrap::x)), "f6c12ba38bb6c20b");
  EXPECT_EQ(compute_digest(make_small_config(Topology::hex, Wrap::x)), "6c914b5832c575b9");
  EXPECT_EQ(compute_digest(make_small_config(Topology::iso_hex, Wrap::xy)), "00467a6aa611f31a");
}

void expect_non_default_settings_digest() {
  SimulationConfig config = make_small_config(Topology::iso_hex, Wrap::x);
  config.land = 0.6;
  config.hills = config.warmth = config.islands = 0.8;
  config.wetness = 0.2;
  config.tilt_degrees = 40;
  config.extended = config.inland_seas = true;
  EXPECT_EQ(compute_digest(config), "5997809a8488940f");
}

void expect_relief_method_digests() {
  const auto compute_initial_digest = [](const char* method) {
    SimulationConfig config = make_small_config(Topology::square, Wrap::x);
    config.relief.method = method;
    config.rounds = 0;
    return compute_digest(config);
  };
  EXPECT_EQ(compute_initial_digest("noise"), "c797382d620d68b6");
  EXPECT_EQ(compute_initial_digest("diamond-square"), "94175e78feb0e3be");
  EXPECT_EQ(compute_initial_digest("averaging"), "bcf78efc51a4464f");
  EXPECT_EQ(compute_initial_digest("blend"), "c58f63e8a2bbe3d8");
  EXPECT_EQ(compute_initial_digest("pangaea"), "3dc2ee9d4746cce1");
}

void expect_refinement_digests() {
  SimulationConfig config = make_small_config(Topology::square, Wrap::x);
  config.base = config.size;
  config.size = {288, 192};
  EXPECT_EQ(compute_digest(config), "3d303f5909a11f1c");
  config.window = Box{20, 10, 48, 32};
  EXPECT_EQ(compute_digest(config), "88b28f02e83f97ca");
}

TEST(Golden, DefaultWorld) { EXPECT_EQ(compute_digest({}), "5a00189808dead29"); }
TEST(Golden, EveryTopology) { expect_topology_digests(); }
TEST(Golden, NonDefaultSettings) { expect_non_default_settings_digest(); }
TEST(Golden, EveryReliefMethod) { expect_relief_method_digests(); }
TEST(Golden, RefinementAndWindow) { expect_refinement_digests(); }

bool is_supported_by_cpu(InstructionSet set) {
  if (set == InstructionSet::baseline) return true;
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return false;
  return set == InstructionSet::avx2 ||
         (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"));
#else
  return false;
#endif
}

/// A process selects its instruction set once, so any other set is tested in a child process.
void expect_digests_with(InstructionSet set) {
  const std::string_view name = get_instruction_set_name(set);
  if (!is_supported_by_cpu(set)) GTEST_SKIP() << "this CPU does not support " << name;
  if (get_instruction_set() == set) {
    expect_topology_digests();
    expect_non_default_settings_digest();
    expect_relief_method_digests();
    expect_refinement_digests();
    return;
  }
  const char* requested = std::getenv("WORLDFARM_VECTORS");
  ASSERT_FALSE(requested != nullptr && requested == name) << "WORLDFARM_VECTORS was ignored";
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const CommandResult result =
      Sandbox().run(std::format("WORLDFARM_VECTORS={} '{}' --gtest_filter={}.{}", name,
                                std::filesystem::read_symlink("/proc/self/exe").string(),
                                test.test_suite_name(), test.name()));
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_TRUE(result.out.contains("[  PASSED  ] 1 test")) << result.out;
}

TEST(Golden, BaselineInstructionSet) { expect_digests_with(InstructionSet::baseline); }
TEST(Golden, Avx2) { expect_digests_with(InstructionSet::avx2); }
TEST(Golden, Avx512) { expect_digests_with(InstructionSet::avx512); }

}  // namespace
}  // namespace worldfarm::test
