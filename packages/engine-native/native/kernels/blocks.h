// The matrices of the Newton-Schulz iteration: how they are packed, and how one block of a product is made.
#pragma once

#include "words.h"

namespace quantab::QUANTAB_SET {

constexpr Index side = 2 * lanes, blockTileRows = registers == 32 ? 8 : 6;

// A square of a matrix, in floats.
struct Block {
  Vector rows[side][2];

  // Quarter (j, i) of the other block becomes the transpose of quarter (i, j) of this one.
  void transposeQuarter(Index i, Index j, Block& other) const {
    Vector square[lanes];
    UNROLL for (Index r = 0; r < lanes; r++) square[r] = rows[i * lanes + r][j];
    transpose(square);
    UNROLL for (Index r = 0; r < lanes; r++) other.rows[j * lanes + r][i] = square[r];
  }

  void transposeTo(Block& other) const {
    for (Index quarter = 0; quarter < 4; quarter++) transposeQuarter(quarter / 2, quarter % 2, other);
  }
};

// Strips of one vector's width, each running down all the rows, as words. Whole blocks, padded with zeros.
struct Packed {
  float* data;
  Index stripSize;

  // The spare vectors keep neighbouring strips out of each other's cache sets.
  static Index stripSizeFor(Index rows) { return (roundUp(rows, side) / perWord + 3) * lanes; }

  float* at(Index row, Index column) const {
    return data + column / lanes * stripSize + row / perWord * lanes + column % lanes;
  }

  void write(Index row, Index column, const Block& block) const {
    for (Index v = 0; v < 2; v++) {
      float* to = at(row, column + v * lanes);
      UNROLL for (Index r = 0; r < side; r += perWord) {
        Vector rows[perWord];
        UNROLL for (Index i = 0; i < perWord; i++) rows[i] = block.rows[r + i][v];
        store(to + r / perWord * lanes, joinRows(rows));
      }
    }
  }
};

// The two sides of a block's product. Word k of left row r lies at
// left + r / lanes · halfStride + r % lanes · rowStride + k · depthStride.
struct Sides {
  const float* left;
  Index halfStride, rowStride, depthStride;
  Index rows;  // Those after them are padding.
  const float* strips;
  Index stripSize, depth;
};

// Rows `first` ≤ r < `end` of a block, from one strip or both. What is not multiplied is 0.
template <Index first, Index end, Index strips>
INLINE void multiplyTiles(const Sides& sides, Block& block) {
  constexpr Index rows = std::min(end - first, 2 * blockTileRows / strips);
  Vector totals[rows][2];
  UNROLL for (Index r = 0; r < rows; r++) totals[r][0] = totals[r][1] = Vector{};
  const float *left = sides.left, *right = sides.strips;
  for (Index k = first < sides.rows ? sides.depth : 0; k > 0;
       k--, left += sides.depthStride, right += lanes) {
    Vector words[strips];
    UNROLL for (Index v = 0; v < strips; v++) words[v] = load(right + v * sides.stripSize);
    UNROLL for (Index r = 0; r < rows; r++) {
      const Index row = first + r;
      const Vector factor = splat(left[row / lanes * sides.halfStride + row % lanes * sides.rowStride]);
      UNROLL for (Index v = 0; v < strips; v++) totals[r][v] =
          multiplyAddWords(factor, words[v], totals[r][v]);
    }
  }
  UNROLL for (Index r = 0; r < rows; r++) {
    UNROLL for (Index v = 0; v < 2; v++) block.rows[first + r][v] = totals[r][v];
  }
  if constexpr (first + rows < end) multiplyTiles<first + rows, end, strips>(sides, block);
}

// The block of Mᵀ·M at a row and a column, where M is [depth, width].
__attribute__((noinline)) inline void multiplySymmetric(const Packed& matrix, Index depth, Index width,
                                                        Index row, Index column, Block& block) {
  const Sides sides{matrix.at(0, row), matrix.stripSize,          1, lanes, width - row, matrix.at(0, column),
                    matrix.stripSize,  ceilDivide(depth, perWord)};
  if (row != column) return multiplyTiles<0, side, 2>(sides, block);
  multiplyTiles<0, lanes, 1>(sides, block);
  multiplyTiles<lanes, side, 2>(sides, block);
  block.transposeQuarter(1, 0, block);
}

}  // namespace quantab::QUANTAB_SET
