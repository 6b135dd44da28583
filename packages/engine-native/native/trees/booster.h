// Gradient boosting on binned columns, round by round. It knows nothing of JavaScript, and reaches threads
// only through a Team. `packages/trees/src/plain` makes the same trees, bit for bit.
#pragma once

#include <optional>

#include "grower.h"
#include "losses.h"

namespace quantab::trees {

// Some rounds' trees, end to end.
struct Grown {
  std::vector<std::int32_t> sizes;  // Each tree's forks.
  std::vector<Fork> forks;
  std::vector<float> values;   // [leaves, outputs]
  std::vector<double> losses;  // On the validation rows; 0 without any.
};

class Booster {
 public:
  explicit Booster(Problem problem) : problem(std::move(problem)), packing(this->problem.rows) {}

  // Adds one tree, and appends it to `grown`.
  void boost(Team& team, Grown& grown);

 private:
  const Problem problem;
  const Packing packing;
  Index round = 0;

  // Made in the first round, which is off the event loop.
  std::optional<Grower> grower;
  std::vector<double> scores;  // [allRows, outputs]
  std::vector<Slope> slopes;   // [rows, outputs]
  std::vector<Sums> sums;      // [rows, channels]
  std::vector<std::int32_t> order;

  void prepare();
  Rows drawBag(const Draws& draws);
  Penalties quantise(Rows bag, const Draws& draws, Team& team);
  void sumLeaf(Rows rows, double* totals) const;
  void valueLeaves(Team& team, float* values) const;
  double validationLoss(Team& team) const;
};

}  // namespace quantab::trees
