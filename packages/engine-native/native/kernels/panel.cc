#include "panel.h"

namespace quantab::QUANTAB_SET {
namespace {

constexpr Index stepsPerFetch = lanes == 16 ? 8 : 16;

template <Index rows, Index vectors>
INLINE void multiplyTile(const PanelProduct& product, Index firstRow) {
  const Index rowStride = product.left.rowStride, depthStride = product.left.columnStride;
  const Index panelStride = product.panelStride, resultStride = product.resultStride;
  const Index lastLanes = product.columns - (vectors - 1) * lanes;
  const float *left = product.left.data + firstRow * rowStride, *panel = product.panel;
  float* const result = product.result + firstRow * resultStride;

  Vector totals[rows][vectors];
  UNROLL for (Index r = 0; r < rows; r++) {
    UNROLL for (Index v = 0; v < vectors; v++) totals[r][v] = Vector{};
  }
  if (product.accumulate) {
    UNROLL for (Index r = 0; r < rows; r++) {
      UNROLL for (Index v = 0; v < vectors; v++) {
        totals[r][v] = load(result + r * resultStride + v * lanes, v + 1 < vectors ? lanes : lastLanes);
      }
    }
  }
  for (Index remaining = product.depth; remaining > 0;) {
    Index stretch = remaining;
    if (product.lookahead && !product.lookahead->finished()) {
      product.lookahead->fetchPiece();
      stretch = std::min(remaining, stepsPerFetch);
    }
    for (remaining -= stretch; stretch > 0; stretch--, left += depthStride, panel += panelStride) {
      Vector right[vectors];
      UNROLL for (Index v = 0; v < vectors; v++) right[v] = load(panel + v * lanes);
      UNROLL for (Index r = 0; r < rows; r++) {
        const Vector factor = splat(left[r * rowStride]);
        UNROLL for (Index v = 0; v < vectors; v++) totals[r][v] = multiplyAdd(factor, right[v], totals[r][v]);
      }
    }
  }
  UNROLL for (Index r = 0; r < rows; r++) {
    UNROLL for (Index v = 0; v < vectors; v++) {
      store(result + r * resultStride + v * lanes, totals[r][v], v + 1 < vectors ? lanes : lastLanes);
    }
  }
}

// Rows from `begin` to `end`, in tiles of one height.
template <Index rows, Index vectors>
__attribute__((noinline)) void multiplyTiles(const PanelProduct& product, Index begin, Index end) {
  for (Index row = begin; row < end; row += rows) multiplyTile<rows, vectors>(product, row);
}

template <Index vectors>
void multiplyRows(const PanelProduct& product) {
  if constexpr (vectors > 1) {
    if (product.columns <= (vectors - 1) * lanes) return multiplyRows<vectors - 1>(product);
  }
  // A low tile has too few totals to hide the latency of a multiply-add, so 6 + 2 rows go as 4 + 4.
  const Index rows = product.rows, even = rows / 2 * 2;
  const Index fours = even % tileRows == 4 ? 4 : even % tileRows == 2 && even > 2 ? 8 : 0;
  const Index sixes = even == 2 ? 0 : even - fours;
  if (sixes > 0) multiplyTiles<tileRows, vectors>(product, 0, sixes);
  if (fours > 0) multiplyTiles<4, vectors>(product, sixes, even);
  if (even == 2) multiplyTiles<2, vectors>(product, 0, 2);
  if (even < rows) multiplyTiles<1, vectors>(product, even, rows);
}

// At most one square of vectors, from a matrix whose columns are contiguous.
INLINE void packSquare(const float* from, Index columnStride, Index rows, Index columns, float* to,
                       Index stride, Index room) {
  Vector square[lanes];
  UNROLL for (Index j = 0; j < lanes; j++) square[j] =
      j < columns ? load(from + j * columnStride, rows) : Vector{};
  transpose(square);
  UNROLL for (Index i = 0; i < lanes; i++) {
    if (i < rows) store(to + i * stride, square[i], room);
  }
}

}  // namespace

void multiply(const PanelProduct& product) { multiplyRows<panelVectors>(product); }

void pack(Matrix from, Index rows, Index columns, float* to, Index stride) {
  if (from.columnStride == 1 || columns == 1) {
    for (Index i = 0; i < rows; i++) {
      const float* row = from.data + i * from.rowStride;
      for (Index j = 0; j < columns; j += lanes)
        store(to + i * stride + j, load(row + j, columns - j), stride - j);
    }
  } else if (from.rowStride == 1) {
    for (Index j = 0; j < columns; j += lanes) {
      for (Index i = 0; i < rows; i += lanes) {
        const float* corner = from.from(i, j).data;
        if (i + lanes <= rows && j + lanes <= columns) {
          packSquare(corner, from.columnStride, lanes, lanes, to + i * stride + j, stride, lanes);
        } else {
          packSquare(corner, from.columnStride, rows - i, columns - j, to + i * stride + j, stride,
                     stride - j);
        }
      }
    }
  } else {
    for (Index i = 0; i < rows; i++) {
      for (Index j = 0; j < std::min(roundUp(columns, lanes), stride); j++) {
        to[i * stride + j] = j < columns ? *from.from(i, j).data : 0;
      }
    }
  }
}

}  // namespace quantab::QUANTAB_SET
