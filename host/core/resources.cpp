#include "core/resources.hpp"

#include <oneapi/tbb/info.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace binet {
namespace {

namespace fs = std::filesystem;

/// "No limit" is a missing file, "max" or -1.
std::optional<double> limit_in(const fs::path& file, int position = 0) {
  std::ifstream stream(file);
  double value = 0;
  for (int i = 0; i <= position; ++i) stream >> value;
  return stream && value > 0 ? std::optional(value) : std::nullopt;
}

void tighten(std::optional<double>& limit, std::optional<double> amount,
             std::optional<double> per = 1) {
  if (amount && per) limit = std::min(limit.value_or(HUGE_VAL), *amount / *per);
}

void tighten(CgroupLimits& limits, const fs::path& group) {
  tighten(limits.cpus, limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1));
  tighten(limits.cpus, limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
  tighten(limits.bytes, limit_in(group / "memory.max"));
  tighten(limits.bytes, limit_in(group / "memory.limit_in_bytes"));
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& membership, const fs::path& mount) {
  CgroupLimits limits;
  std::ifstream lines(membership);
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(lines, id, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    fs::path group = mount / controllers;
    tighten(limits, group);
    for (const fs::path& name : fs::path(path).relative_path()) tighten(limits, group /= name);
  }
  return limits;
}

std::size_t available_threads() {
  const double cores = tbb::info::default_concurrency();
  return static_cast<std::size_t>(std::min(cores, std::ceil(cgroup_limits().cpus.value_or(cores))));
}

std::size_t available_memory() {
  const double physical =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  auto bytes =
      static_cast<std::size_t>(std::min(physical, cgroup_limits().bytes.value_or(physical)));
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0) {
    bytes = std::min<std::size_t>(bytes, address_space.rlim_cur);
  }
  return bytes;
}

std::size_t peak_memory() {
  // getrusage would also count the process that started this one.
  std::ifstream status("/proc/self/status");
  std::size_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return kilobytes * 1024;
}

}  // namespace binet
