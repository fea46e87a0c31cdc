// Run-time dispatch on the CPU's instruction set, and the SIMD loop.
#pragma once

#include <string_view>

namespace worldfarm {

/// In order of vector width. A CPU that supports one set supports all earlier ones.
enum class InstructionSet { baseline, avx2, avx512 };

/// The instruction set that `dispatch_simd` uses: the one that WORLDFARM_VECTORS names or, if that
/// is unset or empty, the widest that the CPU supports. Throws UsageError for any other value.
InstructionSet get_instruction_set();
InstructionSet detect_widest_instruction_set();
/// Parses `name`, a value of WORLDFARM_VECTORS. Throws UsageError if it is unknown or names a set
/// wider than `widest_supported`.
InstructionSet parse_instruction_set(std::string_view name, InstructionSet widest_supported);
std::string_view get_instruction_set_name(InstructionSet set);

namespace detail {
template <class Function>
[[gnu::flatten]] void run_baseline(const Function& function) {
  function();
}
#if defined(__x86_64__)
template <class Function>
[[gnu::flatten, gnu::target("avx2,bmi2")]] void run_avx2(const Function& function) {
  function();
}
template <class Function>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,bmi2")]] void run_avx512(
    const Function& function) {
  function();
}
#endif
}  // namespace detail

/// Calls `function`, compiled for the selected instruction set. It is compiled once per set with
/// all its callees inlined, so limit it to arithmetic.
template <class Function>
void dispatch_simd(const Function& function) {
#if defined(__x86_64__)
  const InstructionSet set = get_instruction_set();
  if (set == InstructionSet::avx512) return detail::run_avx512(function);
  if (set == InstructionSet::avx2) return detail::run_avx2(function);
#endif
  detail::run_baseline(function);
}

/// Calls `body(i)` for i in [0, count) across the vector lanes. Because `body` is a function, its
/// local structs stay in registers; in the loop itself, OpenMP would privatize them as arrays.
template <class Body>
void simd_for(int count, const Body& body) {
#pragma omp simd
  for (int i = 0; i < count; ++i) body(i);
}

}  // namespace worldfarm
