#include "monotone.h"

namespace quantab::trees {
namespace {

constexpr int sweeps = 24;

// What of one column reaches a leaf: a number's bins from `low` to `high`, and a bit for its gap or each
// code.
struct Side {
  int low, high;
  std::uint32_t codes;

  bool meets(const Side& other) const {
    return std::max(low, other.low) <= std::min(high, other.high) || (codes & other.codes);
  }
};

// The value of leaf `below` must not exceed that of `above`.
struct Pair {
  Index below, above;
};

// Two leaves are a pair if a single column parts them, and it has a direction.
std::vector<Pair> findPairs(const Problem& problem, const std::vector<Fork>& forks) {
  std::vector<Index> columns;
  for (const Fork& fork : forks) {
    if (std::find(columns.begin(), columns.end(), fork.column) == columns.end())
      columns.push_back(fork.column);
  }
  const Index width = columns.size(), leaves = forks.size() + 1;
  std::vector<Side> boxes(leaves * width);
  for (Index i = 0; i < width; i++) {
    boxes[i] = problem.isCategory(columns[i]) ? Side{1, 0, ~0u} : Side{1, problem.bins[columns[i]] - 1, 1};
  }
  for (Index i = 0; i + 1 < leaves; i++) {
    const Fork& fork = forks[i];
    const Index place = std::find(columns.begin(), columns.end(), fork.column) - columns.begin();
    std::copy_n(&boxes[fork.leaf * width], width, &boxes[(i + 1) * width]);
    Side &left = boxes[fork.leaf * width + place], &right = boxes[(i + 1) * width + place];
    const bool isCategory = problem.isCategory(fork.column);
    const std::uint32_t codes = isCategory ? fork.rule : fork.gapsLeft;
    left.codes &= codes;
    right.codes &= ~codes;
    if (isCategory) continue;
    left.high = std::min(left.high, fork.rule);
    right.low = std::max(right.low, fork.rule + 1);
  }
  std::vector<Pair> pairs;
  for (Index a = 0; a < leaves; a++) {
    for (Index b = a + 1; b < leaves; b++) {
      int parting = 0, direction = 0;
      for (Index i = 0; i < width && (parting == 0 || direction != 0); i++) {
        const Side &own = boxes[a * width + i], &other = boxes[b * width + i];
        if (own.meets(other)) continue;
        const bool isOrdered = parting++ == 0 && own.low <= own.high && other.low <= other.high;
        direction = isOrdered ? problem.directions[columns[i]] * (own.low < other.low ? 1 : -1) : 0;
      }
      if (direction != 0) pairs.push_back(direction > 0 ? Pair{a, b} : Pair{b, a});
    }
  }
  return pairs;
}

}  // namespace

void orderLeaves(const Problem& problem, const std::vector<Fork>& forks, const std::vector<double>& weights,
                 std::vector<double>& values) {
  const std::vector<Pair> pairs = findPairs(problem, forks);
  // Hildreth's method comes near the closest ordered values. Each pair is pushed apart by a force of its own.
  std::vector<double> forces(pairs.size());
  for (int sweep = 0; sweep < sweeps; sweep++) {
    for (std::size_t i = 0; i < pairs.size(); i++) {
      const auto [below, above] = pairs[i];
      if (forces[i] == 0 && values[below] <= values[above]) continue;
      double change = (values[below] - values[above]) / (1 / weights[below] + 1 / weights[above]);
      if (change < -forces[i]) change = -forces[i];
      forces[i] += change;
      values[below] -= change / weights[below];
      values[above] += change / weights[above];
    }
  }
  // The least ordered values above these and the greatest below them are exact, and so is their mean.
  std::vector<double> upper = values, lower = values;
  for (bool moved = true; moved;) {
    moved = false;
    for (const auto& [below, above] : pairs) {
      if (upper[above] < upper[below]) upper[above] = upper[below], moved = true;
      if (lower[above] < lower[below]) lower[below] = lower[above], moved = true;
    }
  }
  for (std::size_t i = 0; i < values.size(); i++) values[i] = (upper[i] + lower[i]) / 2;
}

}  // namespace quantab::trees
