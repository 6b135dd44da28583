// The arithmetic of the Newton-Schulz products. A word is 32 bits of a matrix that is multiplied in one
// instruction: a float, or two bfloat16 numbers that are neighbours along the shared axis.
#pragma once

#include "vector.h"

namespace quantab::QUANTAB_SET {

#ifdef __AVX512BF16__

constexpr Index perWord = 2;

INLINE Vector multiplyAddWords(Vector a, Vector b, Vector total) {
  return _mm512_dpbf16_ps(total, (__m512bh)a, (__m512bh)b);
}

// Two rows to one row of words, each of which holds a column's pair.
INLINE Vector joinRows(const Vector (&rows)[perWord]) {
  constexpr Bits order = (Bits)laneNumbers * 0x10001 + (lanes << 16);
  return (Vector)_mm512_permutexvar_epi16((__m512i)order, (__m512i)_mm512_cvtne2ps_pbh(rows[1], rows[0]));
}

// The reverse, for one of the rows.
INLINE Vector rowOf(Vector words, Index row) {
  return (Vector)(row == 0 ? (Bits)words << 16 : (Bits)words & 0xffff0000);
}

// One of the rows of two joined vectors that lie side by side, as words that pair neighbouring columns.
INLINE Vector alongRow(const Vector (&words)[perWord], Index row) {
  const Bits order = (Bits)laneNumbers * 0x40004 + std::uint32_t(0x20000 + row * 0x10001);
  return (Vector)_mm512_permutex2var_epi16((__m512i)words[0], (__m512i)order, (__m512i)words[1]);
}

#else

constexpr Index perWord = 1;

INLINE Vector multiplyAddWords(Vector a, Vector b, Vector total) { return multiplyAdd(a, b, total); }
INLINE Vector joinRows(const Vector (&rows)[perWord]) { return rows[0]; }
INLINE Vector rowOf(Vector words, Index) { return words; }
INLINE Vector alongRow(const Vector (&words)[perWord], Index) { return words[0]; }

#endif

}  // namespace quantab::QUANTAB_SET
