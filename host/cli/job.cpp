#include "cli/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/version.hpp"
#include "core/resources.hpp"
#include "io/digest.hpp"

namespace binet::cli {

Job::Job(const Invocation& invocation, StagedOutput::Kind kind)
    : invocation_(invocation),
      kind_(kind),
      output_(std::in_place, invocation.common.out, kind, invocation.common.force),
      console_(invocation.common.quiet) {
  record_.version = version;
  record_.command = invocation.command;
  record_.arguments = invocation.arguments;
  record_.options = invocation.options;
  record_.device = "cpu";
  record_.recipe = invocation.recipe;
  for (auto& [name, value] : record_.options) {
    if (auto* one = std::get_if<std::string>(&value)) *one = recorded_path(*one);
    if (auto* several = std::get_if<std::vector<std::string>>(&value)) {
      for (std::string& item : *several) item = recorded_path(item);
    }
  }
}

Job::Job(const Invocation& invocation, Rehearsal /*rehearsal*/)
    : invocation_(invocation), kind_(StagedOutput::Kind::result_folder), console_(true) {}

void Job::protect(const std::filesystem::path& input) const {
  if (output_) output_->protect(input);
}

void Job::use_result(const std::string& option, const std::filesystem::path& folder) {
  read(option, folder / store_name, [](InputStream& stream) { return stream.name(); });
}

std::string Job::recorded_path(const std::string& path) const {
  if (invocation_.recipe.empty()) return path;
  // The stages stand in OUT.partial/checkpoints, and a demo's data in the folder beside that.
  const std::string work = invocation_.common.out.parent_path().parent_path().string() + '/';
  return path.starts_with(work) ? ".." + path.substr(path.find('/', work.size())) : path;
}

std::size_t Job::memory() const {
  const CommonSettings& common = invocation_.common;
  const std::size_t program = (std::size_t{14} << 20) + (common.threads << 20);
  const std::size_t for_data = common.memory - std::min(program, common.memory / 2);
  return for_data - std::min(held_, for_data);
}

Device Job::open_device(double multiply_adds, Work work) {
  console_.begin("device", 0);
  Device device = binet::open_device(invocation_.common.device, multiply_adds, work);
  record_.device = device.name;
  record_.device_reason = device.reason;
  console_.note(fmt::format("device: {}; {}", device.name, device.reason));
  return device;
}

void Job::finish(Settings summary) {
  record_.seconds = console_.seconds_per_stage();
  if (kind_ == StagedOutput::Kind::result_folder) {
    std::ranges::stable_sort(record_.inputs, {}, [](const auto& input) { return input.first; });
    record_.summary = std::move(summary);
    record_.peak_memory = peak_memory();
    if (!record_.recipe.empty()) record_.content = fresh_folder_digest(output());
    write_run_record(output(), record_);
  }
  output_->commit();
}

void Job::record_input(const std::string& option, InputRecord input) {
  const std::scoped_lock lock(mutex_);
  input.path = recorded_path(input.path);
  record_.inputs.emplace_back(option, std::move(input));
}

}  // namespace binet::cli
