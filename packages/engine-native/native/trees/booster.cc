#include "booster.h"

#include <numeric>

#include "monotone.h"

namespace quantab::trees {
namespace {

constexpr Index chunkRows = 1024;
// A Newton step for a class's score is cut to this: where the Hessian nearly vanishes, it means little.
constexpr double longestStep = 10;

}  // namespace

void Booster::prepare() {
  scores.resize(problem.allRows * problem.outputs);
  for (Index row = 0; row < problem.allRows; row++) {
    std::copy(problem.start.begin(), problem.start.end(), &scores[row * problem.outputs]);
  }
  slopes.resize(problem.rows * problem.outputs);
  sums.resize(problem.rows * problem.channels);
  order.resize(problem.allRows);
  grower.emplace(problem);
}

void Booster::boost(Team& team, Grown& grown) {
  if (!grower) prepare();
  const Draws draws(problem.seed, round++);
  const Rows bag = drawBag(draws);
  const Penalties penalties = quantise(bag, draws, team);
  const Rows rest{bag.end, order.data() + order.size()};
  grower->grow(bag, rest, sums.data(), {problem, packing, penalties, draws}, team);

  const Index outputs = problem.outputs, leaves = grower->leaves.size();
  grown.sizes.push_back(leaves - 1);
  grown.forks.insert(grown.forks.end(), grower->forks.begin(), grower->forks.end());
  grown.values.resize(grown.values.size() + leaves * outputs);
  float* const values = &grown.values[grown.values.size() - leaves * outputs];
  valueLeaves(team, values);
  // By stretches of rows, so that no two threads write to one cache line.
  team.forRanges(problem.allRows, 3.0 * outputs, [&](Index begin, Index end) {
    for (Index leaf = 0; leaf < leaves; leaf++) {
      for (const Rows& rows : {grower->leaves[leaf].bag, grower->leaves[leaf].rest}) {
        for (auto at = std::lower_bound(rows.begin, rows.end, begin); at < rows.end && *at < end; at++) {
          for (Index k = 0; k < outputs; k++) scores[*at * outputs + k] += values[leaf * outputs + k];
        }
      }
    }
  });
  grown.losses.push_back(validationLoss(team));
}

// Puts the rows to learn from at the front of `order`, and the others after them.
Rows Booster::drawBag(const Draws& draws) {
  std::int32_t* const rows = order.data();
  std::iota(order.begin(), order.end(), 0);
  if (problem.rowShare == 1) return {rows, rows + problem.rows};
  Index low = 0, high = problem.rows - 1;
  for (Index row = 0; row < problem.rows; row++) {
    const Index isIn = draws.uniform(rowSite, row) < problem.rowShare;
    rows[low] = rows[high] = row;
    low += isIn;
    high -= 1 - isIn;
  }
  std::reverse(rows + low, rows + problem.rows);
  return {rows, rows + low};
}

// Takes the rows' slopes, and from them the integers that the search for splits adds up.
Penalties Booster::quantise(Rows bag, const Draws& draws, Team& team) {
  const Index outputs = problem.outputs, channels = problem.channels;
  const Index chunks = ceilDivide(bag.size(), chunkRows);
  std::vector<std::array<double, 2>> largest(chunks);
  team.forEach(chunks, 20.0 * chunkRows * outputs, [&](Index chunk) {
    std::vector<double> shares(outputs);
    double mostGradient = 0, mostHessian = 0;
    for (Index i = chunk * chunkRows; i < std::min((chunk + 1) * chunkRows, bag.size()); i++) {
      const Index row = bag.begin[i];
      Slope* const own = &slopes[row * outputs];
      differentiate(problem, row, &scores[row * outputs], shares.data(), own);
      double gradient = 0, hessian = 0;
      for (Index k = 0; k < outputs; k++) gradient += std::abs(own[k].gradient), hessian += own[k].hessian;
      mostGradient = std::max(mostGradient, gradient);
      mostHessian = std::max(mostHessian, hessian);
    }
    largest[chunk] = {mostGradient, mostHessian};
  });
  double mostGradient = 1e-30, mostHessian = 1e-30;
  for (const auto& [gradient, hessian] : largest) {
    mostGradient = std::max(mostGradient, gradient);
    mostHessian = std::max(mostHessian, hessian);
  }
  const double gradientScale = (1 << packing.gradientBits) / mostGradient;
  const double hessianScale = (1 << packing.hessianBits) / mostHessian;

  // A count sketch: with more outputs than channels, several share each, under random signs.
  const std::vector<int> shuffled = draws.sample(channelSite, outputs, outputs);
  std::vector<double> signs(outputs);
  for (Index k = 0; k < outputs; k++) signs[k] = k < channels || draws.uniform(signSite, k) < 0.5 ? 1 : -1;
  team.forEach(bag.size(), 8.0 * outputs, [&](Index i) {
    const Index row = bag.begin[i];
    for (Index d = 0; d < channels; d++) {
      double gradient = 0, hessian = 0;
      for (Index k = d; k < outputs; k += channels) {
        const Slope& slope = slopes[row * outputs + shuffled[k]];
        gradient += signs[k] * slope.gradient;
        hessian += slope.hessian;
      }
      sums[row * channels + d] = packing.row(gradient * gradientScale, hessian * hessianScale);
    }
  });

  // By chance alone a split gains about Σg² / Σh. A uniform draw from ±√3 has a deviation of 1.
  double squares = 0, hessian = 1;
  for (Index i = 0; problem.jitter > 0 && i < bag.size(); i++) {
    for (Index d = 0; d < channels; d++) {
      const Sums& own = sums[bag.begin[i] * channels + d];
      squares += packing.gradient(own) * packing.gradient(own);
      hessian += packing.hessian(own);
    }
  }
  return {problem.l2 * hessianScale + 1, problem.leafHessian * hessianScale,
          problem.categorySmoothing * hessianScale, problem.jitter * std::sqrt(3 * squares / hessian)};
}

// `totals` is [outputs, 2]: gradients and Hessians.
void Booster::sumLeaf(Rows rows, double* totals) const {
  const Index outputs = problem.outputs;
  std::vector<double> own(2 * outputs);
  for (const std::int32_t* at = rows.begin; at < rows.end; at++) {
    for (Index k = 0; k < outputs; k++) {
      own[2 * k] += slopes[*at * outputs + k].gradient;
      own[2 * k + 1] += slopes[*at * outputs + k].hessian;
    }
  }
  std::copy(own.begin(), own.end(), totals);
  if (problem.loss != Loss::quantile) return;
  // The gradient is replaced by the one whose Newton step is the residuals' weighted quantile.
  std::vector<std::pair<double, std::int32_t>> residuals;
  for (const std::int32_t* at = rows.begin; at < rows.end; at++) {
    residuals.emplace_back(problem.targets[*at] - scores[*at], *at);
  }
  std::sort(residuals.begin(), residuals.end());
  double below = 0;
  for (const auto& [residual, row] : residuals) {
    totals[0] = -residual * totals[1];
    below += slopes[row].hessian;
    if (below >= problem.level * totals[1]) break;
  }
}

// −G / (H + λ), drawn towards the parent's value by `pathSmoothing` rows, times the learning rate.
void Booster::valueLeaves(Team& team, float* values) const {
  const std::vector<Leaf>& leaves = grower->leaves;
  const Index outputs = problem.outputs, count = leaves.size(), nodes = 2 * count - 1;
  // The fork at position i has the nodes 2i + 1 and 2i + 2 as its children.
  std::vector<Index> nodeOf(count), parents(nodes);
  for (Index i = 0; i < count - 1; i++) {
    Index& node = nodeOf[grower->forks[i].leaf];
    parents[2 * i + 1] = parents[2 * i + 2] = node;
    node = 2 * i + 1;
    nodeOf[i + 1] = 2 * i + 2;
  }
  std::vector<double> totals(nodes * outputs * 2), rows(nodes), steps(nodes * outputs);
  team.forEach(count, 6.0 * outputs * problem.rows / count, [&](Index leaf) {
    sumLeaf(leaves[leaf].bag, &totals[nodeOf[leaf] * outputs * 2]);
    rows[nodeOf[leaf]] = leaves[leaf].bag.size();
  });
  for (Index node = nodes - 1; node > 0; node--) {
    rows[parents[node]] += rows[node];
    for (Index i = 0; i < 2 * outputs; i++)
      totals[parents[node] * outputs * 2 + i] += totals[node * outputs * 2 + i];
  }
  const double longest = problem.loss == Loss::logistic || problem.loss == Loss::softmax ? longestStep : 1e15;
  for (Index node = 0; node < nodes; node++) {
    const double pull = node == 0 ? 0 : problem.pathSmoothing / (problem.pathSmoothing + rows[node]);
    for (Index k = 0, i = node * outputs; k < outputs; k++, i++) {
      const double step =
          std::clamp(-totals[2 * i] / (totals[2 * i + 1] + problem.l2 + 1e-30), -longest, longest);
      steps[i] = step + pull * (steps[parents[node] * outputs + k] - step);
    }
  }
  if (problem.isMonotone) {
    std::vector<double> weights, own;
    for (Index node : nodeOf) {
      weights.push_back(totals[2 * node + 1] + problem.l2 + 1e-30);
      own.push_back(steps[node]);
    }
    orderLeaves(problem, grower->forks, weights, own);
    for (Index leaf = 0; leaf < count; leaf++) steps[nodeOf[leaf]] = own[leaf];
  }
  for (Index i = 0; i < count * outputs; i++) {
    values[i] = static_cast<float>(problem.lr * steps[nodeOf[i / outputs] * outputs + i % outputs]);
  }
}

double Booster::validationLoss(Team& team) const {
  std::vector<std::array<double, 2>> parts(ceilDivide(problem.allRows - problem.rows, chunkRows));
  team.forEach(parts.size(), 20.0 * chunkRows * problem.outputs, [&](Index chunk) {
    std::vector<double> shares(problem.outputs);
    const Index begin = problem.rows + chunk * chunkRows;
    double loss = 0, weight = 0;
    for (Index row = begin; row < std::min(begin + chunkRows, problem.allRows); row++) {
      loss += problem.weights[row] * lossOf(problem, row, &scores[row * problem.outputs], shares.data());
      weight += problem.weights[row];
    }
    parts[chunk] = {loss, weight};
  });
  double loss = 0, weight = 0;
  for (const auto& part : parts) loss += part[0], weight += part[1];
  return weight > 0 ? loss / weight : 0;
}

}  // namespace quantab::trees
