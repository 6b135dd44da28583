// One call of a program: its steps, on the memory that was bound to its slots.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "buffer.h"
#include "kernels.h"

namespace quantab {

struct Executable {
  Program program;
  Kernels kernels;
};

// It shares ownership of all that it touches, so JavaScript may release anything at any time.
class Run {
 public:
  // `buffers` has an entry for each slot; those of scratch and outputs are ignored. Throws unless they fit.
  Run(std::shared_ptr<const Executable> executable, std::vector<std::shared_ptr<Buffer>> buffers,
      Index steps);

  // Takes the steps that are left, but no more than `most`, on this thread and up to `threads` − 1 of the
  // pool's.
  void execute(Pool& pool, int threads, Index most = INT64_MAX);

  // Stops `execute` before its next step. Any thread may call it.
  void cancel() { cancelled = true; }

  std::vector<std::shared_ptr<Buffer>> outputs() const;

 private:
  const std::shared_ptr<const Executable> executable;
  std::vector<std::shared_ptr<Buffer>> buffers;
  const Index steps;
  Index done = 0;
  std::atomic<bool> cancelled{false};
};

}  // namespace quantab
