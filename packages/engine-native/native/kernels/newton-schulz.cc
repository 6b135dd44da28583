// Muon's orthogonalisation. With Y [n, m] no wider than tall, and scaled to unit Frobenius norm, it repeats
//
//     A = Yᵀ·Y,   B = a·I + b·A + c·Aᵀ·A,   Y ← Y·B
//
// A and B are symmetric, so only the blocks of one triangle are multiplied. All three stay packed from the
// first product to the last, in a layout that serves both sides of Mᵀ·M.
#include <cmath>
#include <functional>
#include <vector>

#include "blocks.h"

namespace quantab::QUANTAB_SET {
namespace {

class Iteration {
 public:
  Iteration(const float* input, float* output, Index rows, Index columns, const double* settings)
      : input(input),
        output(output),
        rows(rows),
        columns(columns),
        n(std::max(rows, columns)),
        m(std::min(rows, columns)),
        settings(settings) {}

  double cycles() const { return settings[0] * (3.0 * n + m) * roundUp(m, side) * m / (2 * perWord * lanes); }

  void run(Team& team) const {
    const Index strips = roundUp(m, side) / lanes, tall = Packed::stripSizeFor(n),
                low = Packed::stripSizeFor(m);
    float* const memory = scratch(Scope::operation, strips * (tall + 2 * low));
    const Packed y{memory, tall}, gram{memory + strips * tall, low}, factor{gram.data + strips * low, low};
    const Index rowBlocks = ceilDivide(n, side), steps = static_cast<Index>(settings[0]);

    const float scale = 1 / (norm() + settings[4]);
    team.forEach(rowBlocks, 8.0 * m, [&](Index i) { readRows(i * side, scale, y); });
    for (Index step = 1; step <= steps; step++) {
      square(y, n, gram, team, [](Block&, Index, Index) {});
      square(gram, m, factor, team,
             [&](Block& block, Index row, Index column) { addLowerTerms(block, row, column, gram); });
      team.forEach(rowBlocks, 2.0 * m * m / perWord,
                   [&](Index i) { multiplyRows(i * side, y, factor, step == steps); });
    }
  }

 private:
  const float* input;
  float* output;
  Index rows, columns;  // Of the input, which is Y or its transpose.
  Index n, m;
  const double* settings;

  float norm() const {
    Vector partials[4] = {};
    const Index size = rows * columns;
    for (Index i = 0; i < size; i += 4 * lanes) {
      UNROLL for (Index v = 0; v < 4; v++) {
        const Vector x = load(input + i + v * lanes, size - i - v * lanes);
        partials[v] = multiplyAdd(x, x, partials[v]);
      }
    }
    return std::sqrt(combineLanes(partials[0] + partials[1] + partials[2] + partials[3], std::plus<>()));
  }

  void readRows(Index row, float scale, const Packed& y) const {
    const bool wide = rows < columns;
    for (Index column = 0; column < m; column += side) {
      const Index top = wide ? column : row, left = wide ? row : column;
      Block block, transposed;
      for (Index r = 0; r < side; r++) {
        for (Index v = 0; v < 2; v++) {
          const Index at = left + v * lanes;
          block.rows[r][v] =
              top + r < rows ? load(input + (top + r) * columns + at, columns - at) * scale : Vector{};
        }
      }
      if (wide) block.transposeTo(transposed);
      y.write(row, column, wide ? transposed : block);
    }
  }

  void writeOutput(Index row, Index column, const Block& block) const {
    const bool wide = rows < columns;
    const Index top = wide ? column : row, left = wide ? row : column;
    Block transposed;
    if (wide) block.transposeTo(transposed);
    for (Index r = 0; r < std::min(side, rows - top); r++) {
      for (Index v = 0; v < 2; v++) {
        const Index at = left + v * lanes;
        store(output + (top + r) * columns + at, (wide ? transposed : block).rows[r][v], columns - at);
      }
    }
  }

  // result = finish(Mᵀ·M), for M [depth, m].
  template <class Finish>
  void square(const Packed& matrix, Index depth, const Packed& result, Team& team,
              const Finish& finish) const {
    const Index blocks = ceilDivide(m, side);
    team.forRanges(blocks * (blocks + 1) / 2, 2.0 * side * depth / perWord, [&](Index begin, Index end) {
      Index row = 0, column = begin * side;
      for (; column > row; row += side) column -= row + side;
      for (Index task = begin; task < end; task++) {
        Block block, mirrored;
        multiplySymmetric(matrix, depth, m, row, column, block);
        finish(block, row, column);
        result.write(row, column, block);
        if (column < row) {
          block.transposeTo(mirrored);
          result.write(column, row, mirrored);
          column += side;
        } else {
          row += side;
          column = 0;
        }
      }
    });
  }

  // From a block of A² to that of B.
  void addLowerTerms(Block& block, Index row, Index column, const Packed& gram) const {
    const Vector a = splat(settings[1]), b = splat(settings[2]), c = splat(settings[3]);
    for (Index v = 0; v < 2; v++) {
      const float* from = gram.at(row, column + v * lanes);
      UNROLL for (Index r = 0; r < side; r++) {
        const Vector first = rowOf(load(from + r / perWord * lanes), r % perWord);
        block.rows[r][v] = multiplyAdd(block.rows[r][v], c, first * b);
      }
    }
    if (row != column) return;
    for (Index r = 0; r < side; r++) {
      block.rows[r][r / lanes] += laneNumbers == static_cast<int>(r % lanes) ? a : Vector{};
    }
  }

  // One row of blocks of Y·B. It depends on no other rows of Y, so it replaces its own.
  void multiplyRows(Index row, const Packed& y, const Packed& factor, bool last) const {
    const Index words = ceilDivide(m, perWord), stride = roundUp(m, side) / perWord + lanes;
    float* const left = scratch(Scope::task, side * stride);
    for (Index column = 0; column < m; column += perWord * lanes) {
      const float* from = y.at(row, column);
      UNROLL for (Index r = 0; r < side; r++) {
        Vector joined[perWord];
        UNROLL for (Index i = 0; i < perWord; i++) joined[i] =
            load(from + i * y.stripSize + r / perWord * lanes);
        store(left + r * stride + column / perWord, alongRow(joined, r % perWord));
      }
    }
    for (Index column = 0; column < m; column += side) {
      Block block;
      const Sides sides{left,    lanes * stride,       stride,           1,
                        n - row, factor.at(0, column), factor.stripSize, words};
      m - column > lanes ? multiplyTiles<0, side, 2>(sides, block) : multiplyTiles<0, side, 1>(sides, block);
      last ? writeOutput(row, column, block) : y.write(row, column, block);
    }
  }
};

// Deals the matrices, costliest first, to the thread that has least so far. Empty if that ends unevenly.
std::vector<std::vector<const Iteration*>> deal(const Iteration* begin, const Iteration* end, int threads) {
  std::vector<std::vector<const Iteration*>> hands(threads);
  std::vector<double> loads(threads);
  double total = 0;
  for (const Iteration* matrix = begin; matrix < end; matrix++) {
    const auto least = std::min_element(loads.begin(), loads.end());
    hands[least - loads.begin()].push_back(matrix);
    *least += matrix->cycles();
    total += matrix->cycles();
  }
  const double allowance = 0.1 * total / threads + 1e5;
  if (*std::max_element(loads.begin(), loads.end()) > total / threads + allowance) hands.clear();
  return hands;
}

}  // namespace

void newtonSchulz(const Operation& operation, const Context& context) {
  std::vector<Iteration> matrices;
  for (Index i = 0; i < operation.written; i++) {
    const View &output = operation.views[i], &input = operation.views[operation.written + i];
    const Index rows = input.rows().length, columns = input.columns().length;
    for (Index at = 0; at < input.size; at += rows * columns) {
      matrices.emplace_back(context[input] + at, context[output] + at, rows, columns,
                            operation.settings.data());
    }
  }
  std::sort(matrices.begin(), matrices.end(),
            [](const auto& a, const auto& b) { return a.cycles() > b.cycles(); });

  // A matrix that one thread has to itself stays in that thread's cache. So threads share only the largest
  // matrices, and only until the rest can be dealt out evenly.
  for (const Iteration *next = matrices.data(), *end = next + matrices.size(); next < end; next++) {
    const auto hands = deal(next, end, context.team.size);
    if (hands.empty()) {
      next->run(context.team);
      continue;
    }
    return context.team.forEach(hands.size(), next->cycles(), [&](Index hand) {
      Team alone;
      for (const Iteration* matrix : hands[hand]) matrix->run(alone);
    });
  }
}

}  // namespace quantab::QUANTAB_SET
