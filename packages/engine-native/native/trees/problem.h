// What a booster is given. `BoostingProblem` in @quantab/tensor says what each field means.
#pragma once

#include <cstdint>
#include <vector>

#include "../program.h"

namespace quantab::trees {

constexpr int mostBins = 256, mostCodes = 32, mostChannels = 8;

enum class Loss { squared, quantile, logistic, softmax };

struct Problem {
  // `settings` is in the order of `src/boosting.ts`. Throws unless everything fits together.
  Problem(const std::vector<double>& settings, std::vector<std::uint8_t> cells,
          const std::vector<double>& bins, std::vector<double> targets, std::vector<double> weights,
          std::vector<double> start);

  std::vector<std::uint8_t> cells;  // [allRows, columns]
  std::vector<int> bins, directions;
  std::vector<double> targets, weights, start;
  Index allRows, columns, outputs;

  Loss loss;
  Index rows, categories, channels, seed, leaves, depth, leafRows, categoryRows, treeColumns, nodeColumns;
  bool symmetric, randomThresholds, isMonotone = false;
  double level, lr, jitter, l2, leafHessian, pathSmoothing, categorySmoothing, rowShare;

  bool isCategory(Index column) const { return column >= columns - categories; }
};

// The random numbers of one round: `uniformAt` of @quantab/tensor.
class Draws {
 public:
  Draws(Index seed, Index round) : key(mix(static_cast<std::uint32_t>(seed + round))) {}

  double uniform(Index site, Index position) const {
    const std::uint32_t stream = mix(key + static_cast<std::uint32_t>(site + 1) * golden);
    return ((mix(stream + static_cast<std::uint32_t>(position) * golden) >> 9) + 0.5) / 0x1p23;
  }

  // `count` of 0, 1, …, from − 1, in a random order.
  std::vector<int> sample(Index site, Index count, Index from) const;

 private:
  static constexpr std::uint32_t golden = 0x9e3779b9;
  std::uint32_t key;

  static std::uint32_t mix(std::uint32_t x) {
    x = (x ^ x >> 16) * 0x85ebca6b;
    x = (x ^ x >> 13) * 0xc2b2ae35;
    return x ^ x >> 16;
  }
};

// Where draws are used. Each search for a split has three sites of its own, from `searchSites` up.
enum Site : Index { rowSite, columnSite, channelSite, signSite, searchSites };

}  // namespace quantab::trees
