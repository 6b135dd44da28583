// In place of `team.cc` and `pool.cc`. An instance of the module has one thread, since sharing memory between
// workers would need special headers of every page.
#include "pool.h"
#include "team.h"

namespace quantab {

Pool::~Pool() = default;

Team::Team(int, Pool*) : size(1), pool(nullptr) {}
Team::~Team() = default;
Index Team::tasksFor(Index, double) const { return 1; }
void Team::share(Index, const void*, Call) { __builtin_unreachable(); }

// There is no such mode: see `flushed` in `kernels/vector.h`.
FlushDenormals::FlushDenormals() : before(0) {}
FlushDenormals::~FlushDenormals() = default;

}  // namespace quantab
