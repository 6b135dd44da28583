// Products of matrices that are packed as words, a square block at a time: on tiles, or in vector registers.
#pragma once

#include "tiles.h"

namespace quantab::QUANTAB_SET {

constexpr Index side = 2 * lanes;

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

// A right side: strips of one vector's width, each running down all the rows, as words. Whole blocks, padded
// with zeros.
struct Packed {
  float* data;
  Index stripSize;
  float unit = 1;

  // The spare vectors keep neighbouring strips out of each other's cache sets.
  static Index stripSizeFor(Index rows) { return (roundUp(rows, side) / perWord + 3) * lanes; }

  float* at(Index row, Index column) const {
    return data + column / lanes * stripSize + row / perWord * lanes + column % lanes;
  }

  void write(Index row, Index column, const Block& block) const {
    const float size = unit;
    for (Index v = 0; v < 2; v++) {
      float* to = at(row, column + v * lanes);
      UNROLL for (Index r = 0; r < side; r += perWord) {
        Vector rows[perWord];
        UNROLL for (Index i = 0; i < perWord; i++) rows[i] = block.rows[r + i][v];
        store(to + r / perWord * lanes, joinRows(rows, size));
      }
    }
  }
};

// A left side: `side` rows of words, padded with zeros to whole vectors. Word k of row r lies at
// data + r / lanes · halfStride + r % lanes · rowStride + k · depthStride. Tiles need a `depthStride` of 1.
struct Band {
  float* data;
  Index halfStride, rowStride, depthStride;
  Index rows;  // Those after them are padding.

  static Index sizeFor(Index depth) { return side * strideFor(depth); }
  static Index strideFor(Index depth) { return roundUp(depth, side) / perWord + lanes; }

  // Row after row.
  static Band in(float* memory, Index rows, Index depth) {
    return {memory, lanes * strideFor(depth), strideFor(depth), 1, rows};
  }
};

// A band times two strips, `words` deep. The result's rows are `resultStride` apart.
struct BlockProduct {
  Band left;
  const float* strips;
  Index stripSize, words;
  float* result;
  Index resultStride = side;
  bool accumulate = false;  // Not for integers.
  float unit = 1;           // Of the sums.
};

inline float* floatsOf(Block& block) { return reinterpret_cast<float*>(block.rows); }

#ifdef QUANTAB_TILES

// Four tiles of totals, two of the left side and two of the right.
inline void multiplyBlock(const BlockProduct& product, Index, Tiles& tiles) {
  const Band& left = product.left;
  const Index stride = product.resultStride;
  float *const upper = product.result, *const lower = upper + lanes * stride;
  if (product.accumulate) {
    tiles.read<0>(upper, stride), tiles.read<1>(upper + lanes, stride);
    tiles.read<2>(lower, stride), tiles.read<3>(lower + lanes, stride);
  } else {
    tiles.clear<0>(), tiles.clear<1>(), tiles.clear<2>(), tiles.clear<3>();
  }
  for (Index k = 0; k < product.words; k += lanes) {
    tiles.read<4>(left.data + k, left.rowStride);
    tiles.stream<6>(product.strips + k * lanes, lanes);
    tiles.multiplyAdd<0, 4, 6>();
    tiles.stream<7>(product.strips + product.stripSize + k * lanes, lanes);
    tiles.multiplyAdd<1, 4, 7>();
    tiles.read<5>(left.data + left.halfStride + k, left.rowStride);
    tiles.multiplyAdd<2, 5, 6>();
    tiles.multiplyAdd<3, 5, 7>();
  }
  tiles.write<0>(upper, stride), tiles.write<1>(upper + lanes, stride);
  tiles.write<2>(lower, stride), tiles.write<3>(lower + lanes, stride);
}

#else

#ifdef __wasm_simd128__
constexpr Index blockTileRows = 4;  // A runtime keeps some of the registers for itself.
#else
constexpr Index blockTileRows = registers == 32 ? 8 : 6;
#endif

// Rows `first` ≤ r < `end` of a block, from one strip or both. What is not multiplied counts as 0.
template <Index first, Index end, Index strips>
INLINE void multiplyRows(const BlockProduct& product) {
  constexpr Index rows = std::min(end - first, 2 * blockTileRows / strips);
  const Band& band = product.left;
  float* const result = product.result + first * product.resultStride;
  Vector totals[rows][2];
  UNROLL for (Index r = 0; r < rows; r++) {
    UNROLL for (Index v = 0; v < 2; v++) {
      totals[r][v] = product.accumulate ? load(result + r * product.resultStride + v * lanes) : Vector{};
    }
  }
  const float *left = band.data, *right = product.strips;
  for (Index k = first < band.rows ? product.words : 0; k > 0;
       k--, left += band.depthStride, right += lanes) {
    Vector words[strips];
    UNROLL for (Index v = 0; v < strips; v++) words[v] = load(right + v * product.stripSize);
    UNROLL for (Index r = 0; r < rows; r++) {
      const Index row = first + r;
      const Vector factor = splat(left[row / lanes * band.halfStride + row % lanes * band.rowStride]);
      UNROLL for (Index v = 0; v < strips; v++) totals[r][v] =
          multiplyAddWords(factor, words[v], totals[r][v]);
    }
  }
  UNROLL for (Index r = 0; r < rows; r++) {
    UNROLL for (Index v = 0; v < 2; v++) {
      store(result + r * product.resultStride + v * lanes, valueOf(totals[r][v], product.unit));
    }
  }
  if constexpr (first + rows < end) multiplyRows<first + rows, end, strips>(product);
}

// Only the first `columns` of the right side are other than 0.
INLINE void multiplyBlock(const BlockProduct& product, Index columns, Tiles&) {
  columns > lanes ? multiplyRows<0, side, 2>(product) : multiplyRows<0, side, 1>(product);
}

#endif

}  // namespace quantab::QUANTAB_SET
