// One vector register of floats, as wide as the instruction set that this file is compiled for. The build
// names that set in QUANTAB_SET, and each gets a namespace of its own.
//
// The compiler may not fuse or reorder arithmetic (-ffp-contract=off), and an edge goes through the same
// vector code as the middle. So an element's value never depends on where in a tensor it lies.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "../buffer.h"
#include "../kernels.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#else
#include <arm_neon.h>
#endif

// Arrays of vectors stay in registers only if their loops are unrolled and their functions inlined.
#define INLINE inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

namespace quantab::QUANTAB_SET {

#if defined(__AVX512F__)
constexpr Index lanes = 16, registers = 32;
#elif defined(__AVX2__)
constexpr Index lanes = 8, registers = 16;
#elif defined(__x86_64__) || defined(__wasm_simd128__)
constexpr Index lanes = 4, registers = 16;
#else
constexpr Index lanes = 4, registers = 32;
#endif

using Vector = float __attribute__((vector_size(4 * lanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * lanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * lanes)));
using EachLane = std::make_integer_sequence<int, lanes>;

template <int... lane>
constexpr Ints numbered(std::integer_sequence<int, lane...>) {
  return Ints{lane...};
}
constexpr Ints laneNumbers = numbered(EachLane{});

template <int... lane>
INLINE Vector repeated(float value, std::integer_sequence<int, lane...>) {
  return Vector{(static_cast<void>(lane), value)...};
}
INLINE Vector splat(float value) { return repeated(value, EachLane{}); }

INLINE Vector load(const float* from) {
  Vector x;
  std::memcpy(&x, from, sizeof x);
  return x;
}

INLINE void store(float* to, Vector x) { std::memcpy(to, &x, sizeof x); }

// The first `count` lanes, which may be all or none. The others are 0, and their memory is not touched.
INLINE Vector load(const float* from, Index count) {
  if (count >= lanes) return load(from);
  if (count <= 0) return Vector{};
#if defined(__AVX512F__)
  return _mm512_maskz_loadu_ps((1 << count) - 1, from);
#elif defined(__AVX2__)
  return _mm256_maskload_ps(from, (__m256i)(laneNumbers < static_cast<int>(count)));
#else
  return Vector{from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
#endif
}

INLINE void store(float* to, Vector x, Index count) {
  if (count >= lanes) return store(to, x);
#if defined(__AVX512F__)
  if (count > 0) _mm512_mask_storeu_ps(to, (1 << count) - 1, x);
#else
  // AVX2 has a masked store too, but AMD's processors take tens of cycles over it.
  UNROLL for (Index lane = 0; lane < lanes - 1; lane++) {
    if (lane < count) to[lane] = x[lane];
  }
#endif
}

// a · b + c, rounded once where the processor can.
INLINE Vector multiplyAdd(Vector a, Vector b, Vector c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_ps(a, b, c);
#elif defined(__AVX2__)
  return _mm256_fmadd_ps(a, b, c);
#elif defined(__x86_64__) || defined(__wasm_simd128__)
  return a * b + c;
#else
  return vfmaq_f32(c, a, b);
#endif
}

INLINE Vector sqrt(Vector x) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xffff, x);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps(x);
#elif defined(__x86_64__)
  return _mm_sqrt_ps(x);
#elif defined(__wasm_simd128__)
  return (Vector)wasm_f32x4_sqrt((v128_t)x);
#else
  return vsqrtq_f32(x);
#endif
}

// Whether a comparison holds in any lane.
INLINE bool any(Ints holds) {
#if defined(__AVX512F__)
  return _mm512_movepi32_mask((__m512i)holds);
#elif defined(__AVX2__)
  return _mm256_movemask_ps((Vector)holds);
#elif defined(__x86_64__)
  return _mm_movemask_ps((Vector)holds);
#elif defined(__wasm_simd128__)
  return wasm_v128_any_true((v128_t)holds);
#else
  return vminvq_s32(holds);
#endif
}

// WebAssembly has no mode that treats denormal numbers as zero, and an optimizer's decaying averages would
// stay among them for good. So there the results that shrink are flushed by hand.
INLINE Vector flushed(Vector x) {
#ifdef __wasm_simd128__
  return (Vector)((Ints)x & ~(((Ints)x & 0x7f800000) == 0));
#else
  return x;
#endif
}

// A NaN in x survives, so a ReLU does not hide a network that has diverged.
#if defined(__AVX512F__)
INLINE Vector maximum(Vector x, Vector y) { return _mm512_maskz_max_ps(0xffff, y, x); }
INLINE Vector minimum(Vector x, Vector y) { return _mm512_maskz_min_ps(0xffff, y, x); }
#elif defined(__AVX2__)
INLINE Vector maximum(Vector x, Vector y) { return _mm256_max_ps(y, x); }
INLINE Vector minimum(Vector x, Vector y) { return _mm256_min_ps(y, x); }
#else
INLINE Vector maximum(Vector x, Vector y) { return x < y ? y : x; }
INLINE Vector minimum(Vector x, Vector y) { return y < x ? y : x; }
#endif

// Lane i of the result is lane `pick(i)` of x and y laid end to end.
template <int (*pick)(int), int... lane>
INLINE Vector shuffle(Vector x, Vector y, std::integer_sequence<int, lane...>) {
#ifdef __clang__
  return __builtin_shufflevector(x, y, pick(lane)...);
#else
  return __builtin_shuffle(x, y, Ints{pick(lane)...});
#endif
}

template <int half>
constexpr int firstHalves(int lane) {
  return lane & half ? lanes + lane - half : lane;
}
template <int half>
constexpr int secondHalves(int lane) {
  return lane & half ? lanes + lane : lane + half;
}

// Transposes a square by exchanging its off-diagonal quarters, then theirs, and so on.
template <int half = lanes / 2>
INLINE void transpose(Vector (&rows)[lanes]) {
  UNROLL for (int i = 0; i < lanes; i++) {
    if (i & half) continue;
    const Vector upper = rows[i], lower = rows[i + half];
    rows[i] = shuffle<firstHalves<half>>(upper, lower, EachLane{});
    rows[i + half] = shuffle<secondHalves<half>>(upper, lower, EachLane{});
  }
  if constexpr (half > 1) transpose<half / 2>(rows);
}

// Combines the lanes in a tree: lane i with lane i + half, then the same on what is left.
template <int half = lanes / 2, class Combine>
INLINE float combineLanes(Vector x, Combine combine) {
  x = combine(x, shuffle<secondHalves<half>>(x, x, EachLane{}));
  if constexpr (half > 1) return combineLanes<half / 2>(x, combine);
  return x[0];
}

}  // namespace quantab::QUANTAB_SET
