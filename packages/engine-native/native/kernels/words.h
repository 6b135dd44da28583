// A word is 32 bits of a matrix that are multiplied in one instruction: a float, or two 16-bit numbers that
// are neighbours along the shared axis. The build chooses them by QUANTAB_BFLOAT16 or QUANTAB_INT16.
//
// An integer counts `unit`s, and whoever chooses the unit sees to it that neither a number nor a sum of
// products overflows. The other kinds ignore it.
#pragma once

#include "functions.h"

namespace quantab::QUANTAB_SET {

#if defined(QUANTAB_BFLOAT16) || defined(QUANTAB_INT16)

constexpr Index perWord = 2;

constexpr int evenLanes(int lane) { return 2 * lane; }
constexpr int oddLanes(int lane) { return 2 * lane + 1; }

// One of the rows of two joined vectors that lie side by side, as words that pair neighbouring columns.
INLINE Vector alongRow(const Vector (&words)[perWord], Index row) {
#ifdef __AVX512BW__
  const Bits order = (Bits)laneNumbers * 0x40004 + std::uint32_t(0x20000 + row * 0x10001);
  return (Vector)_mm512_permutex2var_epi16((__m512i)words[0], (__m512i)order, (__m512i)words[1]);
#else
  const Bits even = (Bits)shuffle<evenLanes>(words[0], words[1], EachLane{});
  const Bits odd = (Bits)shuffle<oddLanes>(words[0], words[1], EachLane{});
  return (Vector)(row == 0 ? (even & 0xffff) | odd << 16 : even >> 16 | (odd & 0xffff0000));
#endif
}

#endif

#if defined(QUANTAB_BFLOAT16)

// Two rows to one row of words, each of which holds a column's pair.
INLINE Vector joinRows(const Vector (&rows)[perWord], float = 1) {
#ifdef __AVX512BF16__
  constexpr Bits order = (Bits)laneNumbers * 0x10001 + (lanes << 16);
  return (Vector)_mm512_permutexvar_epi16((__m512i)order, (__m512i)_mm512_cvtne2ps_pbh(rows[1], rows[0]));
#else
  // To the nearest, and to the even one of two.
  const auto round = [](Vector x) { return x == x ? (Bits)x + 0x7fff + ((Bits)x >> 16 & 1) : ~Bits{}; };
  return (Vector)(round(rows[0]) >> 16 | (round(rows[1]) & 0xffff0000));
#endif
}

// Two vectors that lie side by side in a row, as words that pair neighbouring columns.
INLINE Vector joinColumns(Vector first, Vector second) {
#ifdef __AVX512BF16__
  return (Vector)_mm512_cvtne2ps_pbh(second, first);
#else
  return joinRows(
      {shuffle<evenLanes>(first, second, EachLane{}), shuffle<oddLanes>(first, second, EachLane{})});
#endif
}

// The reverse of `joinRows`, for one of the rows.
INLINE Vector rowOf(Vector words, Index row, float = 1) {
  return (Vector)(row == 0 ? (Bits)words << 16 : (Bits)words & 0xffff0000);
}

INLINE Vector multiplyAddWords(Vector a, Vector b, Vector total) {
#ifdef __AVX512BF16__
  return _mm512_dpbf16_ps(total, (__m512bh)a, (__m512bh)b);
#else
  return multiplyAdd(rowOf(a, 0), rowOf(b, 0), multiplyAdd(rowOf(a, 1), rowOf(b, 1), total));
#endif
}

INLINE Vector valueOf(Vector total, float) { return total; }

#elif defined(QUANTAB_INT16)

INLINE Vector joinRows(const Vector (&rows)[perWord], float unit) {
  const auto count = [unit](Vector x) { return (Bits)multiplyAdd(x, splat(1 / unit), splat(rounder)); };
  return (Vector)((count(rows[0]) & 0xffff) | count(rows[1]) << 16);
}

INLINE Vector rowOf(Vector words, Index row, float unit) {
  return toFloat((Ints)(row == 0 ? (Bits)words << 16 : (Bits)words) >> 16) * unit;
}

INLINE Vector multiplyAddWords(Vector a, Vector b, Vector total) {
#if defined(__wasm_simd128__)
  return (Vector)((Bits)total + (Bits)wasm_i32x4_dot_i16x8((v128_t)a, (v128_t)b));
#else
#if defined(__AVX512VNNI__)
  total = (Vector)_mm512_dpwssd_epi32((__m512i)total, (__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
  total = (Vector)((Bits)total + (Bits)_mm256_madd_epi16((__m256i)a, (__m256i)b));
#else
  total = (Vector)((Bits)total + (Bits)_mm_madd_epi16((__m128i)a, (__m128i)b));
#endif
  // Integer sums may be reordered, and the compiler would run out of registers doing so.
  asm("" : "+v"(total));
  return total;
#endif
}

INLINE Vector valueOf(Vector total, float unit) { return toFloat((Ints)total) * unit; }

#else

constexpr Index perWord = 1;

INLINE Vector alongRow(const Vector (&words)[perWord], Index) { return words[0]; }
INLINE Vector joinRows(const Vector (&rows)[perWord], float) { return rows[0]; }
INLINE Vector rowOf(Vector words, Index, float) { return words; }
INLINE Vector multiplyAddWords(Vector a, Vector b, Vector total) { return multiplyAdd(a, b, total); }
INLINE Vector valueOf(Vector total, float) { return total; }

#endif

}  // namespace quantab::QUANTAB_SET
