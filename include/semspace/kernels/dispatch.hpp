#pragma once

#include <concepts>
#include <cstdint>

// Vector instructions without -march flags. A kernel is a generic lambda, written once:
//
//   dispatch([&]<class Isa>(Isa) { using Floats = Pack<float, Isa::bytes>; ... });
//
// It is inlined into one wrapper for each instruction set, and the best one runs. So:
// - Dispatch once for a batch, and inside a threaded loop's body, never round the loop.
// - Mark what a kernel calls [[gnu::always_inline]]: Clang flattens only one level of calls.
// - Use no Eigen expressions in a kernel: their width is fixed when they are compiled.
// - Keep a scalar `if` round one vector operation out of a kernel: GCC 12 can miscompile it.

namespace semspace::detail {

enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

/// SSE2 on x86-64 and NEON on 64-bit Arm.
struct Baseline {
  static constexpr int bytes = 16;
  static constexpr int registers = 16;
};

/// With FMA, POPCNT and BMI: Haswell, Zen and later.
struct Avx2 {
  static constexpr int bytes = 32;
  static constexpr int registers = 16;
};

/// With BW, DQ, VL, VNNI and VPOPCNTDQ: Ice Lake, Zen 4 and later.
struct Avx512 {
  static constexpr int bytes = 64;
  static constexpr int registers = 32;
};

template <class Body>
concept Kernel = std::invocable<const Body&, Baseline>;

template <Kernel Body>
[[gnu::flatten]] auto run_baseline(const Body& kernel) {
  return kernel(Baseline{});
}

#if defined(__x86_64__)

template <Kernel Body>
[[gnu::target("avx2,fma,popcnt,bmi,bmi2"), gnu::flatten]] auto run_avx2(const Body& kernel) {
  return kernel(Avx2{});
}

template <Kernel Body>
[[gnu::target("avx2,fma,popcnt,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,"
              "avx512vpopcntdq"),
  gnu::flatten]] auto
run_avx512(const Body& kernel) {
  return kernel(Avx512{});
}

inline InstructionSet detect_instruction_set() noexcept {
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))) {
    return InstructionSet::baseline;
  }
  if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512vpopcntdq"))) {
    return InstructionSet::avx2;
  }
  return InstructionSet::avx512;
}

#else

inline InstructionSet detect_instruction_set() noexcept { return InstructionSet::baseline; }

#endif

/// The set that `dispatch` uses. Only tests assign to it, to reach the narrower kernels.
inline InstructionSet& active_instruction_set() noexcept {
  static InstructionSet active = detect_instruction_set();
  return active;
}

/// Runs `kernel` with the widest vectors that this CPU has, and returns its result.
template <Kernel Body>
auto dispatch(const Body& kernel) {
#if defined(__x86_64__)
  const InstructionSet active = active_instruction_set();
  if (active == InstructionSet::avx512) return run_avx512(kernel);
  if (active == InstructionSet::avx2) return run_avx2(kernel);
#endif
  return run_baseline(kernel);
}

}  // namespace semspace::detail
