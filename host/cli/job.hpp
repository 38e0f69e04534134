#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "binet/device.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "io/checkpoint_folder.hpp"
#include "io/input_stream.hpp"
#include "io/run_record.hpp"
#include "io/staged_output.hpp"

namespace binet::cli {

/// One run of a command that writes a result: its output, its progress and its record.
class Job {
 public:
  /// Claims --out, so that a clash shows before any work. A rank that follows has no output.
  explicit Job(const Invocation& invocation,
               StagedOutput::Kind kind = StagedOutput::Kind::result_folder);

  /// A quiet job that only reads.
  struct Rehearsal {};
  Job(const Invocation& invocation, Rehearsal rehearsal);

  [[nodiscard]] const std::filesystem::path& output() const { return output_->path(); }
  [[nodiscard]] std::filesystem::path checkpoints() const { return output_->checkpoints(); }
  [[nodiscard]] bool leads() const { return output_.has_value(); }
  Progress& progress() { return console_; }
  /// What --memory leaves for data, after the program itself and its threads.
  [[nodiscard]] std::size_t memory() const;

  /// Takes from memory() what the command keeps while it reads more.
  void hold(std::size_t bytes) { held_ += bytes; }

  /// Returns reader(stream) for the file of an option, and records its checksum. Thread-safe.
  template <class Reader>
  auto read(const std::string& option, const std::filesystem::path& file, const Reader& reader) {
    protect(file);
    InputStream stream(file);
    auto content = reader(stream);
    record_input(option, stream.finish());
    return content;
  }

  /// Throws InputError if the output would replace this input.
  void protect(const std::filesystem::path& input) const;

  /// Records the checksum of a result folder that was read.
  void use_result(const std::string& option, const std::filesystem::path& folder);

  /// A study's stages move once they are done, and so name each other by relative paths.
  [[nodiscard]] std::string recorded_path(const std::string& path) const;

  /// Opens the device for a job of this size, and says which it took. Call it once the inputs are
  /// read: with the options, they decide which checkpoints are this job's.
  Device open_device(double multiply_adds, Work work = Work::mining);

  /// Writes run.json, and moves the result to --out.
  void finish(Settings summary = {});

 private:
  [[nodiscard]] std::string recipe() const;
  void record_input(const std::string& option, InputRecord input);

  const Invocation& invocation_;
  StagedOutput::Kind kind_;
  std::optional<StagedOutput> output_;
  Console console_;
  std::mutex mutex_;
  RunRecord record_;
  std::optional<CheckpointFolder> checkpoints_;
  Team team_;
  std::size_t held_ = 0;
};

}  // namespace binet::cli
