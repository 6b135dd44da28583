// The inner loops of a matrix product: any left matrix times a panel, which is a few vectors wide.
// Each element of a result is one chain of multiply-adds in the order of the shared axis, whatever the
// shape of the tile that it falls in.
#pragma once

#include "vector.h"

namespace quantab::QUANTAB_SET {

// A tile's totals, a row of the panel and one left element fill the registers.
constexpr Index tileRows = 6, panelVectors = registers / 8, panelWidth = panelVectors * lanes;

struct Matrix {
  const float* data;
  Index rowStride, columnStride;

  Matrix from(Index row, Index column) const {
    return {data + row * rowStride + column * columnStride, rowStride, columnStride};
  }
  Matrix transposed() const { return {data, columnStride, rowStride}; }
};

inline Matrix matrixOf(const View& view, const Context& context, Index position) {
  return {context[view] + view.matrixAt(position), view.rows().stride, view.columns().stride};
}

// Copies [rows, columns] to rows that are `stride` apart, and fills their last vectors with zeros.
void pack(Matrix from, Index rows, Index columns, float* to, Index stride);

// result [rows, columns] = left [rows, depth] · panel [depth, columns], added to the result if `accumulate`.
// The panel is at most `panelWidth` wide, and its rows must be readable in whole vectors.
struct PanelProduct {
  Matrix left;
  const float* panel;
  Index panelStride;
  float* result;
  Index resultStride;
  Index rows, depth, columns;
  bool accumulate;
};

void multiply(const PanelProduct& product);

}  // namespace quantab::QUANTAB_SET
