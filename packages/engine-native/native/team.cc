#include "team.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "buffer.h"
#include "pool.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace quantab {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Handing a task over costs a few cache misses, and its data has to follow.
constexpr double smallestTaskCycles = 6000;
constexpr Index tasksPerThread = 8;

#if defined(__x86_64__)
constexpr std::uint64_t flushBits = 0x8040;
std::uint64_t floatControl() { return _mm_getcsr(); }
void setFloatControl(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
void relax() { _mm_pause(); }
#elif defined(__aarch64__)
constexpr std::uint64_t flushBits = 1 << 24;
std::uint64_t floatControl() {
  std::uint64_t bits;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void setFloatControl(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
void relax() { asm volatile("isb"); }
#else
#error "The native engine runs on x86-64 and arm64."
#endif

// Spins until `ready()`, and says whether that came soon. If not, the caller should sleep: when cores are
// short, the thread that it waits for may need this one. Yielding instead would forfeit a whole time slice.
template <class Ready>
bool spinUntil(const Ready& ready) {
  for (const auto start = Clock::now();;) {
    for (int look = 0; look < 32; look++) {
      if (ready()) return true;
      relax();
    }
    if (Clock::now() - start > 250us) return false;
  }
}

void doze() {
#ifdef _WIN32
  std::this_thread::yield();  // Its shortest sleep is a tick of the system's timer, by default 15.6 ms.
#else
  std::this_thread::sleep_for(50us);
#endif
}

}  // namespace

FlushDenormals::FlushDenormals() : before(floatControl()) { setFloatControl(before | flushBits); }

FlushDenormals::~FlushDenormals() { setFloatControl(before); }

Team::Team(int size, Pool* pool) : size(size), pool(pool), seats(size > 1 ? new Seat[size] : nullptr) {}

Team::~Team() = default;

Index Team::tasksFor(Index count, double cycles) const {
  if (size == 1) return 1;
  const double worthwhile = std::min<double>(count * cycles / smallestTaskCycles, size * tasksPerThread);
  const Index tasks = std::min(count, static_cast<Index>(worthwhile));
  return tasks < size || tasks == count ? tasks : tasks / size * size;
}

void Team::share(Index tasks, const void* newWork, Call newCall) {
  const int wanted = static_cast<int>(std::min<Index>(size, tasks));
  for (int seat = 1; seat < wanted; seat++) {
    if (seats[seat].taken) continue;
    seats[seat].taken = true;
    pool->submit(Pool::Priority::help, [team = shared_from_this(), seat] { team->help(seat); });
  }
  // A helper reads these only once it has claimed a task, and this call outlives every claimed task.
  work = newWork;
  call = newCall;
  unfinished.store(tasks, std::memory_order_relaxed);
  for (int seat = 0; seat < wanted; seat++) {
    const std::uint64_t begin = tasks * seat / wanted, end = tasks * (seat + 1) / wanted;
    seats[seat].tasks.store(end << 32 | begin, std::memory_order_release);
  }
  round.store(round.load(std::memory_order_relaxed) + 1, std::memory_order_release);

  takeTasks(0);
  const auto finished = [this] { return unfinished.load(std::memory_order_acquire) == 0; };
  if (!spinUntil(finished)) {
    while (!finished()) doze();
  }
  if (failed) std::rethrow_exception(failure);
}

void Team::takeTasks(int own) {
  Index done = 0;
  for (int distance = 0; distance < size; distance++) {
    std::atomic<std::uint64_t>& tasks = seats[(own + distance) % size].tasks;
    for (std::uint64_t seen = tasks.load(); static_cast<std::uint32_t>(seen) < seen >> 32;) {
      const std::uint64_t rest = distance == 0 ? seen + 1 : seen - (std::uint64_t{1} << 32);
      if (!tasks.compare_exchange_weak(seen, rest)) continue;
      try {
        call(work, distance == 0 ? static_cast<std::uint32_t>(seen) : rest >> 32);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
      done++;
      seen = rest;
    }
  }
  if (done > 0) unfinished.fetch_sub(done, std::memory_order_release);
}

void Team::help(int seat) {
  const FlushDenormals flush;
  const auto calledAway = [this] { return dismissed || pool->hasWaitingRun(); };
  while (!calledAway()) {
    const unsigned seen = round;
    takeTasks(seat);
    if (!spinUntil([&] { return round != seen || calledAway(); })) break;
  }
  seats[seat].taken = false;
  trimScratch();
}

}  // namespace quantab
