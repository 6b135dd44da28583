// Gradients and Hessians as integers. Their sums are exact, so no order of adding, and no subtraction of
// one histogram from another, can change a tree.
#pragma once

#include <algorithm>
#include <array>

#include "problem.h"

namespace quantab::trees {

// One channel's gradient in the first lane; its Hessian above the count of rows in the second.
struct Sums {
  using Lanes = std::int64_t __attribute__((vector_size(16)));
  Lanes lanes;

  void operator+=(const Sums& other) { lanes += other.lanes; }
  void operator-=(const Sums& other) { lanes -= other.lanes; }
};

using Totals = std::array<Sums, mostChannels>;

// How many bits each part has. Every sum stays below 2⁵³, so that a double holds it too.
struct Packing {
  explicit Packing(Index rows) {
    while (rows >> countBits) countBits++;
    gradientBits = std::min(30, 52 - countBits);
    hessianBits = std::min(gradientBits, 62 - 2 * countBits);
  }

  int countBits = 0, gradientBits, hessianBits;

  Sums row(double gradient, double hessian) const {
    return {Sums::Lanes{static_cast<std::int64_t>(gradient),
                        static_cast<std::int64_t>(hessian) << countBits | 1}};
  }
  double gradient(const Sums& sums) const { return static_cast<double>(sums.lanes[0]); }
  double hessian(const Sums& sums) const { return static_cast<double>(sums.lanes[1] >> countBits); }
  Index count(const Sums& sums) const { return sums.lanes[1] & ((Index{1} << countBits) - 1); }
};

// The regularisers of one round, in the integers' units.
struct Penalties {
  double l2, leafHessian, categorySmoothing, jitter;
};

}  // namespace quantab::trees
