// run.json: how a result folder came to be.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/input_stream.hpp"

namespace binet {

using Setting = std::variant<std::nullptr_t, bool, std::uint64_t, double, std::string,
                             std::vector<std::string>>;
using Settings = std::vector<std::pair<std::string, Setting>>;

/// NaN if there is no such number.
double number_in(const Settings& settings, std::string_view name);
/// Empty if there is no such text.
std::string text_in(const Settings& settings, std::string_view name);

struct RunRecord {
  std::string version;
  std::string command;
  std::vector<std::string> arguments;
  Settings options;
  std::vector<std::pair<std::string, InputRecord>> inputs;  ///< by option name
  std::string device;
  std::string device_reason;
  Settings summary;
  std::vector<std::pair<std::string, double>> seconds;  ///< by stage; repeats add up
  std::size_t peak_memory = 0;
  /// For a stage of a study: a checksum of all that decides its result, and one of that result.
  std::string recipe;
  std::string content;
};

inline constexpr std::string_view record_name = "run.json";
inline constexpr std::string_view store_name = "results.h5";

/// The input that a path stands for: that file, or the results.h5 of that folder. Null if none.
const InputRecord* input_at(const RunRecord& record, const std::string& path);

/// Call it last: it lists the folder's files.
void write_run_record(const std::filesystem::path& folder, const RunRecord& record);

/// All but the device's reason and the memory. Throws InputError if the folder is no
/// result.
RunRecord read_run_record(const std::filesystem::path& folder);

/// The files that binet wrote into a folder, by its run.json. None if it is no result folder.
std::vector<std::string> files_of_result(const std::filesystem::path& folder);

}  // namespace binet
