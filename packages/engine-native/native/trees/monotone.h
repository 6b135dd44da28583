// Brings a tree's leaves into the order that its columns' directions ask for.
#pragma once

#include "grower.h"

namespace quantab::trees {

// Moves each leaf's value, the less the more it weighs, until no change in one column takes a row to a leaf
// that lies the wrong way.
void orderLeaves(const Problem& problem, const std::vector<Fork>& forks, const std::vector<double>& weights,
                 std::vector<double>& values);

}  // namespace quantab::trees
