// Grows the shape of one tree, and sorts every row into its leaf.
#pragma once

#include "../team.h"
#include "search.h"

namespace quantab::trees {

struct Rows {
  std::int32_t *begin, *end;

  Index size() const { return end - begin; }
};

struct Leaf {
  Rows bag;   // Those that the tree learns from, rising.
  Rows rest;  // The other training rows, and the validation rows.
  Totals totals;
  Index depth;
  Split split;
};

// The split at position i leaves its left side as `leaf`, and makes its right side leaf i + 1.
struct Fork {
  std::int32_t leaf, column, rule, gapsLeft;
};

class Grower {
 public:
  // Throws if a cell is beyond its column's bins.
  explicit Grower(const Problem& problem);

  // `sums` is [rows, channels].
  void grow(Rows bag, Rows rest, const Sums* sums, const Search& search, Team& team);

  std::vector<Leaf> leaves;
  std::vector<Fork> forks;

 private:
  // The histogram of `smaller` is summed; that of `larger`, unless it is −1, is their parent's less that.
  struct Siblings {
    Index smaller, larger;
  };

  const Problem& problem;
  std::vector<std::uint8_t> byColumn;  // [columns, allRows]
  std::vector<std::int32_t> spare;
  std::vector<std::vector<Sums>> histograms;  // By leaf.

  // Of the tree in hand.
  std::vector<int> columns, offsets;
  const Sums* sums = nullptr;
  const Search* search = nullptr;
  Team* team = nullptr;
  Index searches = 0;

  void growBestFirst();
  void growSymmetric();
  bool canSplit(Index leaf) const;
  std::vector<Split> examine(const std::vector<Siblings>& pending,
                             const std::vector<std::vector<Index>>& groups);
  void fill(Siblings siblings, Index begin, Index end);
  void divide(Index leaf, const Split& split, std::vector<Siblings>& pending);
  Rows partition(Rows& rows, Index column, const std::uint8_t* goesLeft);
};

}  // namespace quantab::trees
