// Who shares a job's tasks beyond this process, and what outlives it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace binet {

/// The results of tasks `first` to `last`, exclusive.
struct Chunk {
  std::size_t first = 0;
  std::size_t last = 0;
  std::string bytes;
};

/// Processes that run the same analysis on the same inputs. Rank 0 leads. One thread at a time may
/// call an object, and messages from one rank arrive in order.
class Ranks {
 public:
  static constexpr int anyone = -1;
  struct Message {
    int sender;
    std::string bytes;
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  virtual void send(int receiver, std::string_view bytes) = 0;
  /// It does not wait.
  virtual std::optional<Message> poll(int sender) = 0;

  /// Sleeps between polls, since a spinning rank takes a core. `idle` may throw to stop waiting.
  Message receive(int sender, const std::function<void()>& idle);
  /// Returns the leader's text on every rank.
  std::string share(std::string text, const std::function<void()>& idle);
};

/// Keeps chunks for a later run with the same inputs and options. Rounds count its calls of
/// run_tasks().
class Checkpoints {
 public:
  Checkpoints() = default;
  Checkpoints(const Checkpoints&) = delete;
  Checkpoints& operator=(const Checkpoints&) = delete;
  virtual ~Checkpoints() = default;

  /// Those that are whole, in any order.
  virtual std::vector<Chunk> load(std::size_t round) = 0;
  virtual void save(std::size_t round, const Chunk& chunk) = 0;
};

struct Team {
  Ranks* ranks = nullptr;
  Checkpoints* checkpoints = nullptr;  ///< only the leader's are used
  std::size_t rounds = 0;
  std::size_t resumed_tasks = 0;
};

}  // namespace binet
