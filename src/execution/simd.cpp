#include "worldfarm/execution/simd.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <utility>

#include "worldfarm/util/errors.hpp"

namespace worldfarm {
namespace {

constexpr std::array<std::string_view, 3> instruction_set_names{"baseline", "avx2", "avx512"};

InstructionSet select_instruction_set() {
  const InstructionSet widest = detect_widest_instruction_set();
  const char* name = std::getenv("WORLDFARM_VECTORS");
  return name == nullptr || *name == '\0' ? widest : parse_instruction_set(name, widest);
}

}  // namespace

InstructionSet get_instruction_set() {
  static const InstructionSet selected = select_instruction_set();
  return selected;
}

InstructionSet detect_widest_instruction_set() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) {
    return InstructionSet::baseline;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return has_avx512 ? InstructionSet::avx512 : InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

InstructionSet parse_instruction_set(std::string_view name, InstructionSet widest_supported) {
  std::string choices;
  for (int index = 0; index <= std::to_underlying(widest_supported); ++index) {
    if (instruction_set_names[index] == name) return static_cast<InstructionSet>(index);
    choices.append(index == 0 ? "" : ", ").append(instruction_set_names[index]);
  }
  const char* cause = std::ranges::contains(instruction_set_names, name)
                          ? " is not supported by this CPU"
                          : " is not a known instruction set";
  throw UsageError("WORLDFARM_VECTORS=" + std::string(name) + cause +
                   "; unset it or use one of: " + choices);
}

std::string_view get_instruction_set_name(InstructionSet set) {
  return instruction_set_names[std::to_underlying(set)];
}

}  // namespace worldfarm
