#include "io/checkpoint_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "io/digest.hpp"
#include "io/output_file.hpp"
#include "tasks/packing.hpp"

namespace binet {

std::string CheckpointFolder::prefix(std::size_t round) const {
  return fmt::format("{}-{}-", recipe_, round);
}

std::vector<Chunk> CheckpointFolder::load(std::size_t round) {
  if (recipe_.empty()) recipe_ = ask_recipe_();
  std::vector<Chunk> chunks;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(recipe_)) std::filesystem::remove_all(entry);
    if (!name.starts_with(prefix(round))) continue;
    std::ifstream file(entry.path(), std::ios::binary);
    std::string digest;
    std::getline(file, digest);
    std::ostringstream rest;
    rest << file.rdbuf();
    const std::string bytes = std::move(rest).str();
    // A power cut can leave a renamed file short. Its tasks are then done again.
    if (digest != text_digest(prefix(round) + bytes)) continue;
    Chunk& chunk = chunks.emplace_back();
    unpack(bytes, chunk.first, chunk.last, chunk.bytes);
  }
  return chunks;
}

void CheckpointFolder::save(std::size_t round, const Chunk& chunk) {
  const std::string bytes = pack(chunk.first, chunk.last, chunk.bytes);
  const std::filesystem::path draft = folder_ / "draft";
  try {
    write_lines(draft, text_digest(prefix(round) + bytes) + '\n' + bytes);
  } catch (const std::system_error&) {
    std::filesystem::remove(draft);
    throw;
  }
  std::filesystem::rename(draft, folder_ / fmt::format("{}{}", prefix(round), chunk.first));
}

}  // namespace binet
