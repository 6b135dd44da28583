#include "search.h"

#include <cmath>
#include <numeric>

namespace quantab::trees {
namespace {

// A sorted order of more codes than this can fit noise, so its splits pay the smoothing as further L2.
constexpr int fewCodes = 4;

// The bins from left to right, and those that count as gaps.
struct Order {
  int size = 0;
  std::uint8_t bins[mostBins];
  std::uint32_t rare = 0;
  int direction = 0;
};

// Sorts the frequent codes by their smoothed mean gradient, in the channel where those differ most.
void sortCodes(const Search& search, const std::vector<Histogram>& leaves, int codes, Order& order) {
  const Packing& packing = search.packing;
  const Index channels = search.problem.channels;
  Sums pooled[mostCodes * mostChannels];
  std::fill_n(pooled, codes * channels, Sums{});
  Totals totals{};
  for (const Histogram& leaf : leaves) {
    for (Index i = 0; i < codes * channels; i++) pooled[i] += leaf.bins[i];
    for (Index d = 0; d < channels; d++) totals[d] += (*leaf.totals)[d];
  }
  order.rare = ~0u;
  for (int code = 0; code < codes; code++) {
    if (packing.count(pooled[code * channels]) < search.problem.categoryRows) continue;
    order.bins[order.size++] = code;
    order.rare ^= 1u << code;
  }
  std::array<double, mostCodes> keys{}, best{};
  double widest = 0;
  for (Index d = 0; d < channels; d++) {
    const double mean = packing.gradient(totals[d]) / (packing.hessian(totals[d]) + 1);
    double width = 0;
    for (int i = 0; i < order.size; i++) {
      const Sums& sums = pooled[order.bins[i] * channels + d];
      const double excess = packing.gradient(sums) - mean * packing.hessian(sums);
      keys[order.bins[i]] = excess / (packing.hessian(sums) + search.penalties.categorySmoothing + 1);
      width += excess * keys[order.bins[i]];
    }
    if (width > widest) widest = width, best = keys;
  }
  std::sort(order.bins, order.bins + order.size,
            [&](int a, int b) { return best[a] < best[b] || (best[a] == best[b] && a < b); });
}

// Adds to `gains[i]` what the leaf gains if `left` and the first i + 1 bins go left:
// Σ over channels of G_left² / (H_left + λ) + G_right² / (H_right + λ) − G² / (H + λ).
template <bool scalar, bool directed = false>
void addGains(const Search& search, const Histogram& leaf, const Order& order, const Totals& start, double l2,
              double* __restrict gains) {
  const Packing packing = search.packing;
  const Index channels = scalar ? 1 : search.problem.channels, least = search.problem.leafRows;
  const Index most = packing.count((*leaf.totals)[0]) - least;
  const double leafHessian = search.penalties.leafHessian;
  constexpr int room = scalar ? 1 : mostChannels;
  Sums left[room] = {};
  double gradients[room], hessians[room], whole = 0, hessian = 0, gain = 0;
  for (Index d = 0; d < channels; d++) {
    left[d] = start[d];
    gradients[d] = packing.gradient((*leaf.totals)[d]);
    hessians[d] = packing.hessian((*leaf.totals)[d]);
    whole += gradients[d] * gradients[d] / (hessians[d] + search.penalties.l2);
    hessian += hessians[d];
  }
  for (int i = 0; i < order.size; i++) {
    const Sums* bin = leaf.bins + order.bins[i] * channels;
    // An empty bin changes nothing. With one channel, asking costs more than it saves.
    if (scalar || i == 0 || packing.count(*bin) > 0) {
      for (Index d = 0; d < channels; d++) left[d] += bin[d];
      const Index count = packing.count(left[0]);
      if (count < least) continue;
      if (count > most) break;
      double parts = 0, leftHessian = 0;
      for (Index d = 0; d < channels; d++) {
        const double g = packing.gradient(left[d]), h = packing.hessian(left[d]), rest = gradients[d] - g;
        const double a = h + l2, b = hessians[d] - h + l2;
        const double part = (g * g * b + rest * rest * a) / (a * b);
        parts = scalar ? part : parts + part;
        leftHessian = scalar ? h : leftHessian + h;
      }
      gain = leftHessian >= leafHessian && hessian - leftHessian >= leafHessian ? parts - whole : 0;
    }
    // After the last bin only gaps go right, and they have no order.
    if (directed && i + 1 < order.size && search.opposes(order.direction, left[0], (*leaf.totals)[0]))
      continue;
    gains[i] += gain;
  }
}

Totals gapsOf(const Histogram& leaf, std::uint32_t rare, int bins, Index channels) {
  Totals gaps{};
  for (int bin = 0; bin < bins && bin < mostCodes && rare >> bin; bin++) {
    for (Index d = 0; d < channels && (rare >> bin & 1); d++) gaps[d] += leaf.bins[bin * channels + d];
  }
  return gaps;
}

}  // namespace

Split Search::best(const std::vector<Histogram>& leaves, Index column, Index site) const {
  const int bins = problem.bins[column];
  const bool isCategory = problem.isCategory(column);
  Order order;
  if (isCategory) {
    sortCodes(*this, leaves, bins, order);
  } else {
    order.size = bins - 1;
    order.rare = 1;
    order.direction = problem.directions[column];
    std::iota(order.bins, order.bins + order.size, 1);
  }
  const double l2 = penalties.l2 + (isCategory && order.size > fewCodes ? penalties.categorySmoothing : 0);
  const auto gapsIn = [&](const Histogram& leaf) { return gapsOf(leaf, order.rare, bins, problem.channels); };
  const bool hasGaps = std::any_of(leaves.begin(), leaves.end(),
                                   [&](const Histogram& leaf) { return packing.count(gapsIn(leaf)[0]) > 0; });

  double gains[2][mostBins];  // With the gaps on the right, and on the left.
  const auto add = order.direction         ? addGains<true, true>
                   : problem.channels == 1 ? addGains<true>
                                           : addGains<false>;
  for (int side = 0; side <= hasGaps; side++) {
    std::fill_n(gains[side], order.size, 0.0);
    for (const Histogram& leaf : leaves)
      add(*this, leaf, order, side ? gapsIn(leaf) : Totals{}, l2, gains[side]);
  }

  int begin = 0, end = order.size;
  if (problem.randomThresholds) {
    int useful[mostBins], count = 0;
    for (int i = 0; i < order.size; i++) {
      useful[count] = i;
      count += gains[0][i] > 0 || gains[hasGaps][i] > 0;
    }
    if (count == 0) return {};
    begin = useful[static_cast<int>(draws.uniform(site, column) * count)];
    end = begin + 1;
  }
  double gain = 0;
  int first = 0, bestSide = 0;
  for (int side = 0; side <= hasGaps; side++) {
    for (int i = begin; i < end; i++) {
      if (gains[side][i] > gain) gain = gains[side][i], first = i, bestSide = side;
    }
  }
  if (gain == 0) return {};
  // Where bins are empty, the threshold goes to the middle of them.
  int last = first;
  while (last + 1 < end && gains[bestSide][last + 1] == gain) last++;
  const int position = (first + last) / 2;

  Split split;
  split.gain = gain;
  split.merit = std::sqrt(gain) + penalties.jitter * (2 * draws.uniform(site + 1, column) - 1);
  split.rare = order.rare;
  split.gaps = !hasGaps ? Split::Gaps::unseen : bestSide ? Split::Gaps::left : Split::Gaps::right;
  if (!isCategory) split.rule = order.bins[position];
  for (int i = 0; isCategory && i <= position; i++) split.rule |= 1u << order.bins[i];
  return split;
}

bool Search::allows(const Totals& left, const Totals& totals) const {
  double leftHessian = 0, hessian = 0;
  for (Index d = 0; d < problem.channels; d++) {
    leftHessian += packing.hessian(left[d]);
    hessian += packing.hessian(totals[d]);
  }
  const Index count = packing.count(left[0]);
  return std::min(count, packing.count(totals[0]) - count) >= problem.leafRows &&
         std::min(leftHessian, hessian - leftHessian) >= penalties.leafHessian;
}

}  // namespace quantab::trees
