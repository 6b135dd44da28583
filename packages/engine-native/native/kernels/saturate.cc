// The processor's vector peak, which the benchmark compares our kernels with.
#include "words.h"

namespace quantab::QUANTAB_SET {

double saturate(Index rounds) {
  constexpr Index chains = 12;  // More than the latency of a multiply-add times the units that do them.
  volatile float opaque = 0;
  Vector factor = splat(opaque), totals[chains];
  UNROLL for (Vector& total : totals) total = splat(opaque);
  for (Index round = 0; round < rounds; round++) {
    UNROLL for (Vector& total : totals) total = multiplyAddWords(factor, total, total);
  }
  UNROLL for (const Vector& total : totals) opaque = total[0];
  return 2.0 * rounds * chains * lanes * perWord;
}

}  // namespace quantab::QUANTAB_SET
