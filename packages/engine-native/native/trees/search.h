// The best split of one column, from its histograms.
#pragma once

#include "sums.h"

namespace quantab::trees {

struct Split {
  enum class Gaps { right, left, unseen };

  double gain = 0;         // 0 if there is no split.
  double merit = 0;        // What columns are compared by: √gain, with noise.
  Index place = 0;         // Among the tree's columns.
  std::uint32_t rule = 0;  // The last bin that goes left, or a bit for each code that does.
  std::uint32_t rare = 0;  // The codes that go where gaps do.
  Gaps gaps = Gaps::unseen;
};

// A leaf as one column sees it.
struct Histogram {
  const Sums* bins;  // [bins, channels]
  const Totals* totals;
};

struct Search {
  const Problem& problem;
  const Packing& packing;
  const Penalties& penalties;
  const Draws& draws;

  // The one split that gains most over all of `leaves`. It draws at `site` and the site after.
  Split best(const std::vector<Histogram>& leaves, Index column, Index site) const;

  // Whether both sides have the rows and the Hessian that a leaf needs.
  bool allows(const Totals& left, const Totals& totals) const;

  // Whether the step from the left side to the right goes against `direction`.
  bool opposes(int direction, const Sums& left, const Sums& total) const {
    const double g = packing.gradient(left), h = packing.hessian(left);
    const double a = h + penalties.l2, b = packing.hessian(total) - h + penalties.l2;
    return direction * (g * b - (packing.gradient(total) - g) * a) < 0;
  }
};

}  // namespace quantab::trees
