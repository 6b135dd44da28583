#include "problem.h"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string>

namespace quantab::trees {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds)
    throw std::invalid_argument(std::string("The native engine refused to boost: ") + otherwise + ".");
}

double within(double value, double least, double most) {
  require(value >= least && value <= most, "a number is out of range");
  return value;
}

}  // namespace

Problem::Problem(const std::vector<double>& settings, std::vector<std::uint8_t> givenCells,
                 const std::vector<double>& givenBins, std::vector<double> givenTargets,
                 std::vector<double> givenWeights, std::vector<double> givenStart)
    : cells(std::move(givenCells)),
      targets(std::move(givenTargets)),
      weights(std::move(givenWeights)),
      start(std::move(givenStart)),
      allRows(targets.size()),
      columns(givenBins.size()),
      outputs(start.size()) {
  require(allRows < 1 << 27, "there are too many rows");
  require(static_cast<Index>(cells.size()) == allRows * columns && weights.size() == targets.size(),
          "the arrays differ in their rows");
  std::size_t position = 0;
  const auto number = [&](double least, double most = 1e30) {
    require(position < settings.size(), "the settings end early");
    return within(settings[position++], least, most);
  };
  const auto whole = [&](Index least, Index most = 0x7fffffff) {
    return static_cast<Index>(number(least, most));
  };

  loss = static_cast<Loss>(whole(0, 3));
  require(loss == Loss::softmax ? outputs > 1 : outputs == 1, "the outputs do not fit the loss");
  rows = whole(1, allRows);
  categories = whole(0, columns);
  channels = whole(1, std::min<Index>(outputs, mostChannels));
  seed = whole(0);
  leaves = whole(1, 4096);
  depth = whole(0);
  leafRows = whole(1);
  categoryRows = whole(1);
  treeColumns = whole(0, columns);
  nodeColumns = whole(0, treeColumns);
  symmetric = whole(0, 1);
  randomThresholds = whole(0, 1);
  level = number(0, 1);
  lr = number(0, 1);
  jitter = number(0);
  l2 = number(0);
  leafHessian = number(0);
  pathSmoothing = number(0);
  categorySmoothing = number(0);
  rowShare = number(0, 1);

  for (Index column = 0; column < columns; column++) {
    bins.push_back(static_cast<int>(within(givenBins[column], 1, isCategory(column) ? mostCodes : mostBins)));
    const Index most = isCategory(column) || outputs > 1 ? 0 : 1;
    directions.push_back(static_cast<int>(whole(-most, most)));
    isMonotone |= directions.back() != 0;
  }
  // These bounds keep every gradient finite in float32.
  const bool classifies = loss == Loss::logistic || loss == Loss::softmax;
  for (double target : targets) {
    within(target, classifies ? 0 : -1e15, classifies ? std::max<Index>(outputs - 1, 1) : 1e15);
  }
  for (double weight : weights) within(weight, 0, 1e15);
  for (double score : start) within(score, -1e15, 1e15);
}

std::vector<int> Draws::sample(Index site, Index count, Index from) const {
  std::vector<int> order(from);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < count; i++) {
    std::swap(order[i], order[i + static_cast<Index>(uniform(site, i) * (from - i))]);
  }
  order.resize(count);
  return order;
}

}  // namespace quantab::trees
