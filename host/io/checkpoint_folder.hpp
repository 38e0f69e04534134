#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <utility>

#include "tasks/team.hpp"

namespace binet {

/// A file for each chunk, written and then renamed, with a checksum.
class CheckpointFolder final : public Checkpoints {
 public:
  /// recipe() stands for all that decides the results, and is asked only by a job that has tasks.
  /// What `folder` holds for another recipe is then deleted.
  CheckpointFolder(std::filesystem::path folder, std::function<std::string()> recipe)
      : folder_(std::move(folder)), ask_recipe_(std::move(recipe)) {}

  std::vector<Chunk> load(std::size_t round) override;
  void save(std::size_t round, const Chunk& chunk) override;

 private:
  [[nodiscard]] std::string prefix(std::size_t round) const;

  std::filesystem::path folder_;
  std::function<std::string()> ask_recipe_;
  std::string recipe_;
};

}  // namespace binet
