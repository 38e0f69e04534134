#pragma once

#include <cstdint>
#include <filesystem>

namespace binet {

/// A result that appears whole or not at all. It is written inside a locked OUT.partial/, and
/// commit() moves it to OUT.
class StagedOutput {
 public:
  enum class Kind : std::uint8_t { result_folder, data_set, document };

  /// Throws InputError if another run holds OUT, or if OUT exists and may not be replaced: that
  /// takes `force`, and an OUT that holds nothing but what binet wrote.
  StagedOutput(const std::filesystem::path& out, Kind kind, bool force);
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;
  ~StagedOutput();

  /// Where to write: an empty folder, or the name for a file.
  [[nodiscard]] const std::filesystem::path& path() const { return staged_; }

  /// A folder for work that the same command can go on from. If it holds any, it outlives a run
  /// that fails.
  [[nodiscard]] std::filesystem::path checkpoints() const;

  /// Throws InputError if replacing OUT would delete this input.
  void protect(const std::filesystem::path& input) const;

  void commit();

 private:
  void check_replaceable() const;
  void move_into_place();
  void lock();
  void clean_up() noexcept;

  std::filesystem::path out_;
  std::filesystem::path partial_;
  std::filesystem::path staged_;
  Kind kind_;
  bool force_;
  int lock_ = -1;
};

}  // namespace binet
