#include "tasks/run_tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <exception>
#include <map>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "core/wording.hpp"

namespace binet {
namespace {

using ChunkFold = std::function<void(const Chunk&)>;

/// Learns how many tasks make a chunk. A chunk is what a kill loses, and each is a file, so they
/// take about a twentieth of the time so far.
class Pace {
 public:
  explicit Pace(std::size_t least) : least_(least), wanted_(least) {}

  [[nodiscard]] std::size_t wanted() const { return wanted_; }

  void perform(Chunk& chunk, const ChunkWork& work, std::size_t lane) {
    const double before = elapsed();
    chunk.bytes = work(lane, chunk.first, chunk.last);
    const double now = elapsed();
    const double target = std::clamp(now / 20, 0.25, 30.0);
    const double growth = std::min(8.0, target / std::max(1e-6, now - before));
    wanted_ = std::max(
        least_, static_cast<std::size_t>(growth * static_cast<double>(chunk.last - chunk.first)));
  }

 private:
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t least_;
  std::size_t wanted_;
};

/// The leader's account of one round: what is left to give out, and what has come back.
class Ledger {
 public:
  Ledger(Team& team, const Tasks& tasks, std::size_t workers, const ChunkFold& fold,
         Progress& progress)
      : team_(team),
        round_(team.rounds),
        tasks_(tasks),
        workers_(workers),
        fold_(fold),
        progress_(progress) {
    std::vector<Chunk> saved;
    if (team.checkpoints != nullptr) saved = team.checkpoints->load(round_);
    std::ranges::sort(saved, {}, &Chunk::first);
    std::size_t covered = 0;
    for (Chunk& chunk : saved) {
      if (chunk.first < covered || chunk.last <= chunk.first || chunk.last > tasks.count) continue;
      leave(covered, chunk.first);
      covered = chunk.last;
      count_as_done(chunk);
      file(std::move(chunk));
    }
    leave(covered, tasks.count);
    team.resumed_tasks += tasks.count - left_;
    if (left_ < tasks.count) {
      progress.note(fmt::format("{}: going on from a checkpoint, with {} of {} done", tasks.stage,
                                grouped(tasks.count - left_), counted(tasks.count, "task")));
    }
  }

  /// Empty if none is left. Chunks shrink toward the end, so that the workers end together.
  Chunk take(std::size_t wanted) {
    const std::scoped_lock lock(mutex_);
    if (gaps_.empty() || abandoned_) return {};
    if (workers_ > 1)
      wanted = std::min(wanted, std::max(left_ / (2 * workers_), (tasks_.least + 3) / 4));
    auto& [first, last] = gaps_.front();
    Chunk chunk{.first = first, .last = std::min(last, first + wanted), .bytes = {}};
    left_ -= chunk.last - chunk.first;
    first = chunk.last;
    if (first == last) gaps_.pop_front();
    return chunk;
  }

  void finish(Chunk chunk) {
    const std::scoped_lock lock(mutex_);
    if (team_.checkpoints != nullptr) team_.checkpoints->save(round_, chunk);
    file(std::move(chunk));
  }

  /// For work that did not advance the progress here.
  void count_as_done(const Chunk& chunk) {
    const auto units_before = [&](std::size_t task) {
      return static_cast<std::uint64_t>(static_cast<double>(tasks_.units) *
                                        static_cast<double>(task) /
                                        static_cast<double>(tasks_.count));
    };
    progress_.advance(units_before(chunk.last) - units_before(chunk.first));
  }

  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool abandoned() const { return abandoned_; }
  /// All chunks in order, if other ranks need them.
  [[nodiscard]] const std::vector<Chunk>& log() const { return log_; }

 private:
  void leave(std::size_t first, std::size_t last) {
    if (first < last) gaps_.emplace_back(first, last);
    left_ += last - first;
  }

  void file(Chunk chunk) {
    early_.emplace(chunk.first, std::move(chunk));
    while (!early_.empty() && early_.begin()->first == folded_) {
      Chunk next = std::move(early_.extract(early_.begin()).mapped());
      fold_(next);
      folded_ = next.last;
      if (team_.ranks != nullptr) log_.push_back(std::move(next));
    }
  }

  Team& team_;
  std::size_t round_;
  const Tasks& tasks_;
  std::size_t workers_;
  const ChunkFold& fold_;
  Progress& progress_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;
  std::deque<std::pair<std::size_t, std::size_t>> gaps_;
  std::size_t left_ = 0;
  std::map<std::size_t, Chunk> early_;
  std::size_t folded_ = 0;
  std::vector<Chunk> log_;
};

// A follower sends its last chunk and the size that it wants next, and gets a new chunk. After an
// empty one, it gets every chunk of the round.

void serve_followers(Ranks& ranks, Ledger& ledger, Progress& progress) {
  const auto idle = [&] {
    if (ledger.abandoned()) throw std::runtime_error("abandoned");
    progress.advance(0);
  };
  for (int working = ranks.size() - 1; working > 0;) {
    const Ranks::Message message = ranks.receive(Ranks::anyone, idle);
    Chunk done;
    std::size_t wanted = 0;
    unpack(message.bytes, done.first, done.last, done.bytes, wanted);
    const Chunk next = ledger.take(wanted);
    ranks.send(message.sender, pack(next.first, next.last));
    working -= next.first == next.last ? 1 : 0;
    if (done.first == done.last) continue;
    ledger.count_as_done(done);
    ledger.finish(std::move(done));
  }
}

void follow_leader(Ranks& ranks, const Tasks& tasks, const ChunkWork& work, const ChunkFold& fold,
                   Progress& progress) {
  const auto from_leader = [&] { return ranks.receive(0, [&] { progress.advance(0); }).bytes; };
  Pace pace(tasks.least);
  for (Chunk chunk;; pace.perform(chunk, work, 0)) {
    ranks.send(0, pack(chunk.first, chunk.last, chunk.bytes, pace.wanted()));
    unpack(from_leader(), chunk.first, chunk.last);
    if (chunk.first == chunk.last) break;
  }
  for (Chunk chunk; chunk.last < tasks.count; fold(chunk))
    unpack(from_leader(), chunk.first, chunk.last, chunk.bytes);
}

/// The first job runs on this thread, and so in the caller's arena. The first error is thrown.
void run_side_by_side(const std::vector<std::function<void()>>& jobs, Ledger& ledger) {
  std::mutex mutex;
  std::exception_ptr error;
  const auto guarded = [&](const std::function<void()>& job) {
    try {
      job();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!error) error = std::current_exception();
      ledger.abandon();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (std::size_t i = 1; i < jobs.size(); ++i) threads.emplace_back(guarded, jobs[i]);
    guarded(jobs[0]);
  }
  if (error) std::rethrow_exception(error);
}

void lead(Team& team, std::size_t lanes, const Tasks& tasks, const ChunkWork& work,
          const ChunkFold& fold, Progress& progress) {
  const int followers = team.ranks == nullptr ? 0 : team.ranks->size() - 1;
  Ledger ledger(team, tasks, lanes + followers, fold, progress);
  std::vector<std::function<void()>> jobs;
  jobs.reserve(lanes + 1);
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    jobs.emplace_back([&, lane] {
      Pace pace(tasks.least);
      for (Chunk chunk = ledger.take(pace.wanted()); chunk.first < chunk.last;
           chunk = ledger.take(pace.wanted())) {
        pace.perform(chunk, work, lane);
        ledger.finish(std::move(chunk));
      }
    });
  }
  if (followers > 0) jobs.emplace_back([&] { serve_followers(*team.ranks, ledger, progress); });
  run_side_by_side(jobs, ledger);
  for (const Chunk& chunk : ledger.log())
    team.ranks->share(pack(chunk.first, chunk.last, chunk.bytes), [] {});
}

}  // namespace

void run_chunks(const Device& device, const Tasks& tasks, const ChunkWork& work,
                const ChunkFold& fold, Progress& progress) {
  progress.begin(tasks.stage, tasks.units);
  Team alone;
  Team& team = device.team == nullptr ? alone : *device.team;
  ++team.rounds;
  if (tasks.count == 0) return;
  if (team.ranks != nullptr && team.ranks->rank() > 0)
    return follow_leader(*team.ranks, tasks, work, fold, progress);
  lead(team, device.lanes(), tasks, work, fold, progress);
}

}  // namespace binet
