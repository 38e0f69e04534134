#include "cli/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "binet/error.hpp"
#include "binet/version.hpp"
#include "core/resources.hpp"
#include "io/digest.hpp"

namespace binet::cli {

Job::Job(const Invocation& invocation, StagedOutput::Kind kind)
    : invocation_(invocation), kind_(kind), console_(invocation.common.quiet) {
  if (invocation.ranks == nullptr || invocation.ranks->rank() == 0)
    output_.emplace(invocation.common.out, kind, invocation.common.force);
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

  if (Ranks* ranks = team_.ranks = invocation_.ranks) {
    console_.note(fmt::format("sharing the work among {} ranks", ranks->size()));
    if (const std::string own = recipe(); ranks->share(own, [&] { console_.advance(0); }) != own) {
      throw InputError(
          "this rank has other inputs, options or another build of binet than rank 0. Keep them on "
          "a shared file system");
    }
  }
  if (output_)
    team_.checkpoints = &checkpoints_.emplace(checkpoints(), [this] { return recipe(); });
  device.team = &team_;
  return device;
}

std::string Job::recipe() const {
  std::multiset<std::string> parts = {invocation_.command, program_digest()};
  // A file counts by its name and content, wherever it lies.
  const auto identify = [&](std::string& text) {
    if (const InputRecord* input = input_at(record_, text))
      text = std::filesystem::path(text).filename().string() + input->xxh128;
  };
  for (auto [name, value] : record_.options) {
    if (auto* one = std::get_if<std::string>(&value)) identify(*one);
    if (auto* several = std::get_if<std::vector<std::string>>(&value))
      std::ranges::for_each(*several, identify);
    if (name == "seed" || !is_common_option(name)) parts.insert(name + '=' + spelled(value));
  }
  for (const auto& [option, input] : record_.inputs) parts.insert(option + input.xxh128);
  return text_digest(fmt::format("{}", parts));
}

void Job::finish(Settings summary) {
  record_.seconds = console_.seconds_per_stage();
  if (kind_ == StagedOutput::Kind::result_folder) {
    std::ranges::stable_sort(record_.inputs, {}, [](const auto& input) { return input.first; });
    record_.summary = std::move(summary);
    if (team_.ranks != nullptr)
      record_.summary.emplace_back("ranks", std::uint64_t(team_.ranks->size()));
    if (team_.resumed_tasks > 0) record_.summary.emplace_back("resumed_tasks", team_.resumed_tasks);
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
