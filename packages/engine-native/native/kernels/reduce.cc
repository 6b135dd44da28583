// Sums and maxima over the middle axis of [outer, R, inner].
//
// The order depends on R alone. R is cut into fixed pieces, whose results are reduced in turn; in a piece,
// term r goes to partial result r mod `lanes`, and those are combined in a tree. Along rows the partial
// results are the lanes of one vector, and down columns they are as many vectors, to the same bits.
#include <vector>

#include "functions.h"

namespace quantab::QUANTAB_SET {
namespace {

constexpr Index piece = 2048, strip = 256;

struct Sum {
  static constexpr float identity = 0;
  INLINE Vector operator()(Vector total, Vector term) const { return total + term; }
};

struct Max {
  static constexpr float identity = -infinity;
  INLINE Vector operator()(Vector top, Vector term) const { return maximum(top, term); }
};

struct Elements {
  const float* values;
  INLINE Vector operator()(Index at, Index count) const { return load(values + at, count); }
};

struct Products {
  const float *left, *right;
  INLINE Vector operator()(Index at, Index count) const {
    return load(left + at, count) * load(right + at, count);
  }
};

template <class Combine, class Terms>
INLINE float alongRow(Terms terms, Index first, Index count) {
  const Combine combine;
  Vector partial = splat(Combine::identity);
  Index r = 0;
  for (; r + lanes <= count; r += lanes) partial = combine(partial, terms(first + r, lanes));
  if (r < count) {
    partial =
        laneNumbers < static_cast<int>(count - r) ? combine(partial, terms(first + r, count - r)) : partial;
  }
  return combineLanes(partial, combine);
}

template <class Combine, class Terms>
void downColumns(Terms terms, Index first, Index count, Index stride, Index width, float* result) {
  const Combine combine;
  const Index used = std::min(count, lanes), whole = width / lanes, vectors = ceilDivide(width, lanes);
  Vector partials[lanes][strip / lanes];
  for (Index p = 0; p < std::max<Index>(used, 1); p++) {
    for (Index v = 0; v < vectors; v++) partials[p][v] = splat(Combine::identity);
  }
  for (Index r = 0; r < count; r++) {
    Vector* partial = partials[r % lanes];
    const Index row = first + r * stride;
    for (Index v = 0; v < whole; v++) partial[v] = combine(partial[v], terms(row + v * lanes, lanes));
    if (whole < vectors) partial[whole] = combine(partial[whole], terms(row + whole * lanes, width % lanes));
  }
  for (Index half = lanes / 2; half > 0; half /= 2) {
    for (Index p = 0; p < half && p + half < used; p++) {
      for (Index v = 0; v < vectors; v++) partials[p][v] = combine(partials[p][v], partials[p + half][v]);
    }
  }
  for (Index v = 0; v < vectors; v++) store(result + v * lanes, partials[0][v], width - v * lanes);
}

template <class Combine, class Terms>
void reduce(Terms terms, Index outer, Index length, Index inner, float* result, Team& team) {
  const Index pieces = std::max<Index>(1, ceilDivide(length, piece)), strips = ceilDivide(inner, strip);
  std::vector<float> partials(pieces > 1 ? outer * pieces * inner : 0);
  float* const to = pieces > 1 ? partials.data() : result;  // [outer, pieces, inner]
  const double cycles = 12 + 3.0 * std::min(length, piece) * std::min(inner, strip) / lanes;

  if (inner == 1 && pieces == 1) {
    team.forEach(outer, cycles, [=](Index row) { to[row] = alongRow<Combine>(terms, row * length, length); });
    return;
  }
  team.forEach(outer * pieces * strips, cycles, [=](Index task) {
    const Index part = task / strips, column = task % strips * strip, start = part % pieces * piece;
    const Index first = (part / pieces * length + start) * inner + column,
                count = std::min(piece, length - start);
    if (inner == 1) {
      to[part] = alongRow<Combine>(terms, first, count);
    } else {
      downColumns<Combine>(terms, first, count, inner, std::min(strip, inner - column),
                           to + part * inner + column);
    }
  });
  if (pieces > 1) reduce<Combine>(Elements{to}, outer, pieces, inner, result, team);
}

template <class Combine, class Terms>
void reduce(Terms terms, const Operation& operation, const Context& context) {
  const std::vector<Axis>& axes = operation.views[1].axes;
  reduce<Combine>(terms, axes[0].length, axes[1].length, axes[2].length, context[operation.views[0]],
                  context.team);
}

}  // namespace

void sum(const Operation& operation, const Context& context) {
  const float* values = context[operation.views[1]];
  if (operation.views.size() == 2) return reduce<Sum>(Elements{values}, operation, context);
  reduce<Sum>(Products{values, context[operation.views[2]]}, operation, context);
}

void max(const Operation& operation, const Context& context) {
  reduce<Max>(Elements{context[operation.views[1]]}, operation, context);
}

}  // namespace quantab::QUANTAB_SET
