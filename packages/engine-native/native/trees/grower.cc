#include "grower.h"

#include <stdexcept>
#include <utility>

namespace quantab::trees {
namespace {

constexpr Index chunkRows = 8192, rowsAhead = 12;

// Adds each row's sums to its bin in `count` columns.
template <bool scalar>
void accumulate(const Problem& problem, Rows rows, const Sums* sums, const int* columns, const int* offsets,
                Index count, Sums* histogram) {
  const Index width = problem.columns, channels = scalar ? 1 : problem.channels;
  const std::uint8_t* const cells = problem.cells.data();
  for (const std::int32_t* at = rows.begin; at < rows.end; at++) {
    if (rows.end - at > rowsAhead) {
      __builtin_prefetch(cells + at[rowsAhead] * width + columns[0]);
      __builtin_prefetch(cells + at[rowsAhead] * width + columns[count - 1]);
      __builtin_prefetch(sums + at[rowsAhead] * channels);
    }
    const std::uint8_t* const row = cells + *at * width;
    Sums own[scalar ? 1 : mostChannels];
    for (Index d = 0; d < channels; d++) own[d] = sums[*at * channels + d];
#pragma GCC unroll 4
    for (Index i = 0; i < count; i++) {
      Sums* const bin = histogram + (Index{offsets[i]} + row[columns[i]]) * channels;
      for (Index d = 0; d < channels; d++) bin[d] += own[d];
    }
  }
}

}  // namespace

Grower::Grower(const Problem& problem)
    : problem(problem), byColumn(problem.cells.size()), spare(problem.allRows), histograms(problem.leaves) {
  const Index rows = problem.allRows, width = problem.columns;
  for (Index start = 0; start < rows; start += 512) {
    for (Index column = 0; column < width; column++) {
      const std::uint8_t* const from = problem.cells.data() + column;
      std::uint8_t* const to = byColumn.data() + column * rows;
      std::uint8_t largest = 0;
      for (Index row = start; row < std::min(start + 512, rows); row++) {
        largest = std::max(largest, to[row] = from[row * width]);
      }
      if (largest >= problem.bins[column]) {
        throw std::invalid_argument("The native engine refused to boost: a cell is beyond its bins.");
      }
    }
  }
}

void Grower::grow(Rows bag, Rows rest, const Sums* newSums, const Search& newSearch, Team& newTeam) {
  sums = newSums;
  search = &newSearch;
  team = &newTeam;
  searches = 0;
  columns = search->draws.sample(columnSite, problem.treeColumns, problem.columns);
  std::sort(columns.begin(), columns.end());
  offsets.assign(1, 0);
  for (int column : columns) offsets.push_back(offsets.back() + problem.bins[column]);

  Totals totals{};
  for (const std::int32_t* at = bag.begin; at < bag.end; at++) {
    for (Index d = 0; d < problem.channels; d++) totals[d] += sums[*at * problem.channels + d];
  }
  leaves.assign(1, {bag, rest, totals, 0, {}});
  forks.clear();
  if (columns.empty() || !canSplit(0)) return;
  problem.symmetric ? growSymmetric() : growBestFirst();
}

bool Grower::canSplit(Index leaf) const {
  return static_cast<Index>(leaves.size()) < problem.leaves && leaves[leaf].depth < problem.depth &&
         leaves[leaf].bag.size() >= 2 * problem.leafRows;
}

void Grower::growBestFirst() {
  std::vector<Siblings> pending{{0, -1}};
  std::vector<Index> fresh{0};
  while (static_cast<Index>(leaves.size()) < problem.leaves) {
    std::vector<std::vector<Index>> groups;
    for (Index leaf : fresh) {
      if (canSplit(leaf)) groups.push_back({leaf});
    }
    const std::vector<Split> splits = examine(pending, groups);
    for (std::size_t i = 0; i < groups.size(); i++) leaves[groups[i][0]].split = splits[i];
    const auto best = std::max_element(leaves.begin(), leaves.end(), [](const Leaf& a, const Leaf& b) {
      return a.split.gain < b.split.gain;
    });
    if (best->split.gain == 0) return;
    fresh = {best - leaves.begin(), static_cast<Index>(leaves.size())};
    pending.clear();
    divide(fresh[0], std::exchange(best->split, {}), pending);
  }
}

void Grower::growSymmetric() {
  std::vector<Siblings> pending{{0, -1}};
  for (Index level = 0; level < problem.depth; level++) {
    std::vector<Index> open;
    for (std::size_t leaf = 0; leaf < leaves.size(); leaf++) {
      if (canSplit(leaf)) open.push_back(leaf);
    }
    if (open.empty()) return;
    const Split split = examine(pending, {open})[0];
    if (split.gain == 0) return;
    pending.clear();
    for (Index leaf : open) {
      if (canSplit(leaf)) divide(leaf, split, pending);
    }
  }
}

// Fills the pending histograms, and finds the best split for each group of leaves.
std::vector<Split> Grower::examine(const std::vector<Siblings>& pending,
                                   const std::vector<std::vector<Index>>& groups) {
  if (groups.empty()) return {};
  const Index count = columns.size(), channels = problem.channels, site = searchSites + 3 * searches;
  searches += groups.size();
  double cycles = 0;
  for (const Siblings& siblings : pending) {
    histograms[siblings.smaller].resize(offsets.back() * channels);
    cycles += (2.0 * leaves[siblings.smaller].bag.size() * count + 12.0 * offsets.back()) * channels;
  }
  std::vector<std::uint8_t> offered(groups.size() * count);
  for (std::size_t g = 0; g < groups.size(); g++) {
    for (int place : search->draws.sample(site + 3 * g, problem.nodeColumns, count))
      offered[g * count + place] = 1;
  }

  // A thread takes a stretch of the columns through both steps, so its histograms stay in its cache.
  std::vector<Split> found(offered.size());
  const Index parts = std::min<Index>(team->size, count);
  team->forEach(parts, cycles / parts, [&](Index part) {
    const Index begin = count * part / parts, end = count * (part + 1) / parts;
    for (const Siblings& siblings : pending) fill(siblings, begin, end);
    std::vector<Histogram> views;
    for (std::size_t g = 0; g < groups.size(); g++) {
      for (Index place = begin; place < end; place++) {
        if (!offered[g * count + place]) continue;
        views.clear();
        for (Index leaf : groups[g]) {
          views.push_back({histograms[leaf].data() + offsets[place] * channels, &leaves[leaf].totals});
        }
        found[g * count + place] = search->best(views, columns[place], site + 3 * g + 1);
      }
    }
  });

  std::vector<Split> best(groups.size());
  for (std::size_t i = 0; i < found.size(); i++) {
    Split& own = best[i / count];
    if (found[i].gain == 0 || (own.gain > 0 && found[i].merit <= own.merit)) continue;
    own = found[i];
    own.place = i % count;
  }
  return best;
}

void Grower::fill(Siblings siblings, Index begin, Index end) {
  const Index from = offsets[begin] * problem.channels, to = offsets[end] * problem.channels;
  Sums* const smaller = histograms[siblings.smaller].data();
  std::fill(smaller + from, smaller + to, Sums{});
  (problem.channels == 1 ? accumulate<true> : accumulate<false>)(problem, leaves[siblings.smaller].bag, sums,
                                                                 &columns[begin], &offsets[begin],
                                                                 end - begin, smaller);
  if (siblings.larger < 0) return;
  Sums* const larger = histograms[siblings.larger].data();
  for (Index i = from; i < to; i++) larger[i] -= smaller[i];
}

// Splits a leaf, unless a side would be too small or on the wrong side, as one of a symmetric tree's may be.
void Grower::divide(Index leaf, const Split& split, std::vector<Siblings>& pending) {
  const Index column = columns[split.place], channels = problem.channels;
  const int bins = problem.bins[column];
  const bool isCategory = problem.isCategory(column);
  const Sums* const histogram = histograms[leaf].data() + offsets[split.place] * channels;
  std::uint8_t goesLeft[mostBins];
  Totals left{};
  const auto sendLeft = [&](bool gapsLeft) {
    const std::uint32_t rule = split.rule | (isCategory && gapsLeft ? split.rare : 0);
    left = {};
    for (int bin = 0; bin < bins; bin++) {
      goesLeft[bin] = isCategory ? rule >> bin & 1 : bin == 0 ? gapsLeft : bin <= static_cast<int>(rule);
      for (Index d = 0; d < channels && goesLeft[bin]; d++) left[d] += histogram[bin * channels + d];
    }
    return Fork{static_cast<std::int32_t>(leaf), static_cast<std::int32_t>(column),
                static_cast<std::int32_t>(rule), gapsLeft};
  };
  Fork fork = sendLeft(split.gaps == Split::Gaps::left);
  // With no gaps to learn from, they go with the greater number of rows.
  if (split.gaps == Split::Gaps::unseen && 2 * search->packing.count(left[0]) > leaves[leaf].bag.size()) {
    fork = sendLeft(true);
  }
  if (problem.symmetric && !search->allows(left, leaves[leaf].totals)) return;
  const int direction = problem.symmetric && fork.rule < bins - 1 ? problem.directions[column] : 0;
  if (direction && search->opposes(direction, left[0], leaves[leaf].totals[0])) return;

  Leaf& own = leaves[leaf];
  own.depth++;
  Leaf right{
      partition(own.bag, column, goesLeft), partition(own.rest, column, goesLeft), own.totals, own.depth, {}};
  for (Index d = 0; d < channels; d++) right.totals[d] -= left[d];
  own.totals = left;
  Siblings siblings{static_cast<Index>(leaves.size()), leaf};
  if (own.bag.size() < right.bag.size()) {
    std::swap(siblings.smaller, siblings.larger);
    histograms[siblings.smaller].swap(histograms[siblings.larger]);
  }
  leaves.push_back(right);
  forks.push_back(fork);
  if (canSplit(siblings.larger)) pending.push_back(siblings);
}

// Keeps the left side in `rows`, and gives the right. Both stay in order.
Rows Grower::partition(Rows& rows, Index column, const std::uint8_t* goesLeft) {
  const std::uint8_t* const cells = byColumn.data() + column * problem.allRows;
  const Index size = rows.size(), chunks = ceilDivide(size, chunkRows);
  std::vector<Index> lefts(chunks + 1);
  // In `spare`, each chunk's left side runs up from its start, and its right side down from its end.
  team->forEach(chunks, 4 * chunkRows, [&, from = rows.begin, to = spare.data()](Index chunk) {
    const Index begin = chunk * chunkRows, end = std::min(begin + chunkRows, size);
    Index low = begin, high = end - 1;
    for (Index i = begin; i < end; i++) {
      const std::int32_t row = from[i];
      const Index isLeft = goesLeft[cells[row]];
      to[low] = to[high] = row;
      low += isLeft;
      high -= 1 - isLeft;
    }
    lefts[chunk + 1] = low - begin;
  });
  for (Index chunk = 0; chunk < chunks; chunk++) lefts[chunk + 1] += lefts[chunk];
  const Rows right{rows.begin + lefts[chunks], rows.end};
  team->forEach(chunks, chunkRows, [&](Index chunk) {
    const Index begin = chunk * chunkRows, end = std::min(begin + chunkRows, size);
    const std::int32_t* const middle = spare.data() + begin + lefts[chunk + 1] - lefts[chunk];
    std::copy<const std::int32_t*>(spare.data() + begin, middle, rows.begin + lefts[chunk]);
    std::reverse_copy<const std::int32_t*>(middle, spare.data() + end, right.begin + begin - lefts[chunk]);
  });
  rows.end = right.begin;
  return right;
}

}  // namespace quantab::trees
