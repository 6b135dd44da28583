// The threads of one run: a driver, which walks the program, and the pool's idle threads as helpers.
// The driver never waits for a helper to arrive. It takes whatever tasks are unclaimed, so a helper that is
// asleep, busy or descheduled costs only its share of the speed.
#pragma once

#include <atomic>
#include <exception>
#include <memory>

#include "program.h"

namespace quantab {

class Pool;

class Team : public std::enable_shared_from_this<Team> {
 public:
  // A team of one needs no pool, and need not be shared.
  explicit Team(int size = 1, Pool* pool = nullptr);
  ~Team();

  const int size;

  // Calls `work(begin, end)` on ranges that cover 0 ≤ i < count, each i costing about `cycles`. How they are
  // cut depends on the team's size, so no result may depend on it.
  template <class Work>
  void forRanges(Index count, double cycles, const Work& work) {
    const Index tasks = tasksFor(count, cycles);
    if (tasks <= 1) return work(Index{0}, count);
    const auto task = [&](Index i) { work(count * i / tasks, count * (i + 1) / tasks); };
    share(tasks, &task, [](const void* self, Index i) { (*static_cast<decltype(&task)>(self))(i); });
  }

  // Calls `work(i)` for each 0 ≤ i < count.
  template <class Work>
  void forEach(Index count, double cycles, const Work& work) {
    forRanges(count, cycles, [&](Index begin, Index end) {
      for (Index i = begin; i < end; i++) work(i);
    });
  }

  // Sends the helpers back to the pool.
  void dismiss() { dismissed = true; }

 private:
  using Call = void (*)(const void* work, Index task);

  // Each thread starts on a stretch of the tasks that is its own, so that it meets the same rows in one
  // operation after another and finds them in its cache. Then it takes from the far end of the others'.
  struct alignas(128) Seat {
    std::atomic<std::uint64_t> tasks{0};  // The first unclaimed one in the low half, the end in the high.
    std::atomic<bool> taken{false};
  };

  Pool* const pool;
  const std::unique_ptr<Seat[]> seats;
  const void* work = nullptr;
  Call call = nullptr;
  std::atomic<unsigned> round{0};
  std::atomic<bool> dismissed{false}, failed{false};
  std::exception_ptr failure;
  alignas(128) std::atomic<Index> unfinished{0};

  Index tasksFor(Index count, double cycles) const;
  void share(Index tasks, const void* work, Call call);
  void takeTasks(int seat);
  void help(int seat);
};

// While it lives, this thread treats denormal numbers as zero: they cost up to a hundred times as much.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals();

 private:
  std::uint64_t before;
};

}  // namespace quantab
