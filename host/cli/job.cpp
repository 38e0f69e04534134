#include "cli/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binet/version.hpp"
#include "core/resources.hpp"

namespace binet::cli {

Job::Job(const Invocation& invocation, StagedOutput::Kind kind)
    : invocation_(invocation),
      kind_(kind),
      output_(invocation.common.out, kind, invocation.common.force),
      console_(invocation.common.quiet) {
  record_.version = version;
  record_.command = invocation.command;
  record_.arguments = invocation.arguments;
  record_.options = invocation.options;
  record_.device = "cpu";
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
    write_run_record(output(), record_);
  }
  output_.commit();
}

void Job::record_input(const std::string& option, InputRecord input) {
  const std::scoped_lock lock(mutex_);
  record_.inputs.emplace_back(option, std::move(input));
}

}  // namespace binet::cli
