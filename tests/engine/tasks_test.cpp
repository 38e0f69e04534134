#include <gmock/gmock.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <thread>

#include "io/checkpoint_folder.hpp"
#include "support/files.hpp"
#include "tasks/run_tasks.hpp"

namespace binet::test {
namespace {

Device with_lanes(std::size_t lanes, Team* team) {
  Device device;
  device.others.resize(lanes - 1);
  device.team = team;
  return device;
}

/// Squares its tasks' numbers, and counts how often it does. Task `fatal` throws.
struct Squaring {
  std::atomic<std::size_t> done = 0;
  std::size_t fatal = SIZE_MAX;

  void expect_all(const Device& device, std::size_t count) {
    Progress silent;
    std::size_t next = 0;
    run_tasks(
        device, {.stage = "squares", .count = count},
        [&](std::size_t /*lane*/, std::size_t first, std::size_t last) {
          if (fatal >= first && fatal < last) throw std::runtime_error("fatal task");
          std::vector<std::size_t> squares;
          for (std::size_t i = first; i < last; ++i) squares.push_back(i * i);
          done += last - first;
          std::this_thread::sleep_for(std::chrono::microseconds(first % 7 * 100));
          return squares;
        },
        [&](std::size_t i, std::size_t square) {
          EXPECT_EQ(std::pair(i, square), std::pair(next, next * next));
          ++next;
        },
        silent);
    EXPECT_EQ(next, count);
  }
};

/// Ranks that are threads.
class PostOffice {
 public:
  class Member final : public Ranks {
   public:
    Member(PostOffice& office, int rank) : office_(office), rank_(rank) {}
    [[nodiscard]] int rank() const override { return rank_; }
    [[nodiscard]] int size() const override { return static_cast<int>(office_.boxes_.size()); }
    void send(int receiver, std::string_view bytes) override {
      const std::scoped_lock lock(office_.mutex_);
      office_.boxes_[receiver].push_back({rank_, std::string(bytes)});
    }
    std::optional<Message> poll(int sender) override {
      const std::scoped_lock lock(office_.mutex_);
      std::deque<Message>& box = office_.boxes_[rank_];
      const auto found =
          sender == anyone ? box.begin() : std::ranges::find(box, sender, &Message::sender);
      if (found == box.end()) return std::nullopt;
      Message message = *found;
      box.erase(found);
      return message;
    }

   private:
    PostOffice& office_;
    int rank_;
  };

  explicit PostOffice(int ranks) : boxes_(ranks) {}

 private:
  std::mutex mutex_;
  std::vector<std::deque<Ranks::Message>> boxes_;
};

TEST(Tasks, AreDoneOnceAndFoldedInOrder) {
  for (const std::size_t lanes : {1, 2, 5}) {
    for (const std::size_t count : {0, 1, 3, 1000}) {
      Squaring squaring;
      squaring.expect_all(with_lanes(lanes, nullptr), count);
      EXPECT_EQ(squaring.done, count);
    }
  }
}

TEST(Tasks, AreDoneByOneRankAndSeenByAll) {
  constexpr int ranks = 4;
  PostOffice office(ranks);
  std::array<Squaring, ranks> work;
  {
    std::vector<std::jthread> threads;
    threads.reserve(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      threads.emplace_back([&, rank] {
        PostOffice::Member member(office, rank);
        Team team{.ranks = &member};
        for (const std::size_t count : {5000, 0, 1, 2, 300})
          work.at(rank).expect_all(with_lanes(1, &team), count);
      });
    }
  }
  EXPECT_EQ(work[0].done + work[1].done + work[2].done + work[3].done, 5303);
}

using TaskCheckpoints = WithFolder;

TEST_F(TaskCheckpoints, GoOnOnlyIfWholeAndOfTheSameRecipe) {
  const auto tasks_done = [&](const char* recipe, std::size_t lanes, std::size_t fatal = SIZE_MAX) {
    CheckpointFolder checkpoints(place(), [&] { return recipe; });
    Team team{.checkpoints = &checkpoints};
    Squaring squaring{.fatal = fatal};
    squaring.expect_all(with_lanes(lanes, &team), 10);
    squaring.expect_all(with_lanes(lanes, &team), 2000);
    EXPECT_EQ(squaring.done + team.resumed_tasks, 2010);
    return squaring.done.load();
  };
  EXPECT_THROW(tasks_done("a", 3, 1500), std::runtime_error);
  EXPECT_THAT(tasks_done("a", 1), testing::AllOf(testing::Gt(0), testing::Lt(2000)));
  EXPECT_EQ(tasks_done("a", 2), 0);

  for (const auto& file : std::filesystem::directory_iterator(place())) {
    if (file.path().filename().string().starts_with("a-1-"))
      std::filesystem::resize_file(file, file.file_size() - 1);
  }
  EXPECT_EQ(tasks_done("a", 1), 10);
  EXPECT_EQ(tasks_done("b", 1), 2010);
}

}  // namespace
}  // namespace binet::test
