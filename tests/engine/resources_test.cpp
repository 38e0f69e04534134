#include "core/resources.hpp"

#include "support/files.hpp"

namespace binet::test {
namespace {

using Cgroups = WithFolder;

TEST_F(Cgroups, Version2TakesTheTightestAncestor) {
  save("fs/job/cpu.max", "250000 100000\n");
  save("fs/job/memory.max", "max\n");
  save("fs/job/step/cpu.max", "max 100000\n");
  save("fs/job/step/memory.max", "1048576\n");
  const CgroupLimits limits = cgroup_limits(save("self", "0::/job/step\n"), place("fs"));
  EXPECT_EQ(limits.cpus, 2.5);
  EXPECT_EQ(limits.bytes, 1048576);
}

TEST_F(Cgroups, Version1HasATreeForEachController) {
  save("fs/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  save("fs/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  save("fs/memory/memory.limit_in_bytes", "4096\n");
  const CgroupLimits limits =
      cgroup_limits(save("self", "3:cpu,cpuacct:/\n2:memory:/elsewhere\n"), place("fs"));
  EXPECT_EQ(limits.cpus, std::nullopt);
  EXPECT_EQ(limits.bytes, 4096);
}

}  // namespace
}  // namespace binet::test
