// What this process may use: the machine's resources, cut by affinity, cgroups and rlimits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace binet {

struct CgroupLimits {
  std::optional<double> cpus;
  std::optional<double> bytes;
};

/// The tightest limits, of version 1 or 2, on the groups in `membership` and on their ancestors.
CgroupLimits cgroup_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                           const std::filesystem::path& mount = "/sys/fs/cgroup");

std::size_t available_threads();
std::size_t available_memory();

/// The greatest resident size of this process so far, in bytes.
std::size_t peak_memory();

}  // namespace binet
