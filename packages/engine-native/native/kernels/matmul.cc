// Stacks of matrix products, cut into blocks that fit the caches and shared among threads.
#include "panel.h"

namespace quantab::QUANTAB_SET {
namespace {

// A block of the left matrix stays in the second-level cache while the panels pass it.
constexpr Index mostDepth = 512, leftBlockSize = 64 * 1024;

// The length of the fewest equal parts, each at most about `most`, as a multiple of `unit`.
Index partLength(Index length, Index most, Index unit) {
  return roundUp(ceilDivide(length, ceilDivide(length, most)), unit);
}

}  // namespace

void matmul(const Operation& operation, const Context& context) {
  const View &result = operation.views[0], &left = operation.views[1], &right = operation.views[2];
  const Index rows = left.rows().length, depth = left.columns().length, columns = right.columns().length;
  const Index count = result.size / (rows * columns), threads = context.team.size;

  const Index blockDepth = partLength(depth, mostDepth, lanes);
  Index rowBlocks = ceilDivide(rows * blockDepth, leftBlockSize);
  // Threads that own rows find them in their caches, where the operation before left them.
  if (count < threads && rows >= 48 * threads) rowBlocks = roundUp(rowBlocks, threads);
  const Index blockRows = roundUp(ceilDivide(rows, rowBlocks), 2);
  rowBlocks = ceilDivide(rows, blockRows);
  const Index panels = ceilDivide(columns, panelWidth);

  const double cycles = 50 + 1.0 * blockRows * depth * ceilDivide(std::min(columns, panelWidth), lanes);
  context.team.forRanges(count * rowBlocks * panels, cycles, [&](Index begin, Index end) {
    float* const packed = scratch(Scope::task, blockDepth * panelWidth);
    for (Index block = begin / panels; block * panels < end; block++) {
      const Index position = block / rowBlocks, row = block % rowBlocks * blockRows;
      const Index height = std::min(blockRows, rows - row);
      const Matrix a = matrixOf(left, context, position), b = matrixOf(right, context, position);
      float* const c = context[result] + (position * rows + row) * columns;
      const Index firstColumn = std::max<Index>(begin - block * panels, 0) * panelWidth;
      const Index endColumn = std::min((end - block * panels) * panelWidth, columns);

      for (Index k = 0; k < depth; k += blockDepth) {
        const Index deep = std::min(blockDepth, depth - k);
        for (Index column = firstColumn; column < endColumn; column += panelWidth) {
          const Index width = std::min(panelWidth, columns - column), stride = roundUp(width, lanes);
          const Matrix panel = b.from(k, column);
          // Packing pays once a panel is read several times.
          const bool asItLies = panel.columnStride == 1 && width == stride &&
                                (height <= 2 * tileRows || panel.rowStride == stride);
          if (!asItLies) pack(panel, deep, width, packed, stride);
          multiply({a.from(row, k), asItLies ? panel.data : packed, asItLies ? panel.rowStride : stride,
                    c + column, columns, height, deep, width, k > 0});
        }
      }
    }
  });
}

}  // namespace quantab::QUANTAB_SET
