// Some rounds of a booster, as a job for the pool.
#pragma once

#include <cstring>
#include <mutex>

#include "../buffer.h"
#include "booster.h"

namespace quantab::trees {

// A booster that jobs take turns on.
struct Session {
  explicit Session(Problem problem) : booster(std::move(problem)) {}

  Booster booster;
  std::mutex mutex;
};

// It shares ownership of its booster, so JavaScript may release that at any time.
class Rounds {
 public:
  Rounds(std::shared_ptr<Session> session, Index count) : session(std::move(session)), count(count) {}

  void execute(Pool& pool, int threads) {
    const FlushDenormals flush;  // As the helpers do.
    const std::shared_ptr<Session> held = std::move(session);
    const std::lock_guard lock(held->mutex);
    const auto team = std::make_shared<Team>(threads, &pool);
    struct Cleanup {
      Team& team;
      ~Cleanup() { team.dismiss(); }
    } cleanup{*team};
    for (Index round = 0; round < count && !cancelled; round++) held->booster.boost(*team, grown);
  }

  void cancel() { cancelled = true; }

  std::vector<std::shared_ptr<Buffer>> outputs() const {
    return {bufferOf(grown.sizes), bufferOf(grown.forks), bufferOf(grown.values), bufferOf(grown.losses)};
  }

 private:
  std::shared_ptr<Session> session;
  const Index count;
  Grown grown;
  std::atomic<bool> cancelled{false};

  template <class Item>
  static std::shared_ptr<Buffer> bufferOf(const std::vector<Item>& items) {
    const auto buffer = std::make_shared<Buffer>(items.size() * sizeof(Item) / sizeof(float));
    if (!items.empty()) std::memcpy(buffer->data, items.data(), items.size() * sizeof(Item));
    return buffer;
  }
};

}  // namespace quantab::trees
