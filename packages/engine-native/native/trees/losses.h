// The losses of one row, and their derivatives with respect to its scores.
#pragma once

#include <algorithm>
#include <cmath>

#include "problem.h"

namespace quantab::trees {

// eˣ for −32 ≤ x ≤ 0, within 1e-5 of itself. It uses only + and ×, which round alike in
// every library and language.
inline double decay(double x) {
  const double t = x * (1.0 / 128);
  double y = 1 + t * (1 + t * (1.0 / 2 + t * (1.0 / 6 + t * (1.0 / 24 + t * (1.0 / 120 + t * (1.0 / 720))))));
#pragma GCC unroll 7
  for (int i = 0; i < 7; i++) y *= y;
  return y;
}

inline double sigmoid(double score) {
  const double odds = decay(std::max(-std::abs(score), -32.0));
  return (score < 0 ? odds : 1) / (1 + odds);
}

inline void softmax(const double* scores, Index count, double* __restrict shares) {
  const double top = *std::max_element(scores, scores + count);
  for (Index k = 0; k < count; k++) shares[k] = std::max(scores[k] - top, -32.0);
  for (Index k = 0; k < count; k++) shares[k] = decay(shares[k]);
  double total = 0;
  for (Index k = 0; k < count; k++) total += shares[k];
  const double factor = 1 / total;
  for (Index k = 0; k < count; k++) shares[k] *= factor;
}

struct Slope {
  float gradient, hessian;
};

// Weighted. `shares` is room for a number for each output.
inline void differentiate(const Problem& problem, Index row, const double* scores, double* shares,
                          Slope* slopes) {
  const double target = problem.targets[row], weight = problem.weights[row];
  const auto slope = [&](double gradient, double hessian) {
    return Slope{static_cast<float>(weight * gradient), static_cast<float>(weight * hessian)};
  };
  const auto ofShare = [&](double share, bool isTrue) { return slope(share - isTrue, share * (1 - share)); };
  switch (problem.loss) {
    case Loss::squared:
      *slopes = slope(*scores - target, 1);
      break;
    case Loss::quantile:
      *slopes = slope(*scores == target ? 0 : (*scores > target) - problem.level, 1);
      break;
    case Loss::logistic:
      *slopes = ofShare(sigmoid(*scores), target == 1);
      break;
    case Loss::softmax:
      softmax(scores, problem.outputs, shares);
      for (Index k = 0; k < problem.outputs; k++) slopes[k] = ofShare(shares[k], k == target);
  }
}

// Not weighted.
inline double lossOf(const Problem& problem, Index row, const double* scores, double* shares) {
  const double target = problem.targets[row], residual = target - *scores;
  if (problem.loss == Loss::squared) return residual * residual;
  if (problem.loss == Loss::quantile) return residual * (problem.level - (residual < 0));
  if (problem.loss == Loss::logistic) return -std::log(sigmoid(target == 1 ? *scores : -*scores));
  softmax(scores, problem.outputs, shares);
  return -std::log(shares[static_cast<Index>(target)]);
}

}  // namespace quantab::trees
