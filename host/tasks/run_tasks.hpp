// Spreads independent tasks over devices and ranks, in chunks that serve as checkpoints.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "binet/device.hpp"
#include "binet/progress.hpp"
#include "tasks/packing.hpp"
#include "tasks/team.hpp"

namespace binet {

struct Tasks {
  std::string_view stage;
  std::size_t count = 0;
  std::uint64_t units = 0;  ///< by which the work on all of them advances the progress
  std::size_t least = 1;    ///< so many keep a back end busy
};

using ChunkWork = std::function<std::string(std::size_t lane, std::size_t first, std::size_t last)>;

/// As run_tasks(), on bytes.
void run_chunks(const Device& device, const Tasks& tasks, const ChunkWork& work,
                const std::function<void(const Chunk&)>& fold, Progress& progress);

/// work(lane, first, last) returns a vector with a result for each of those tasks, from the back
/// end device.lane(lane) and as many threads as it likes. Lanes run side by side. A result must
/// depend on its task's number alone, and have a serialize() for cereal. fold(i, result) then sees
/// every result in order, one at a time, on every rank.
template <class Work, class Fold>
void run_tasks(const Device& device, const Tasks& tasks, const Work& work, const Fold& fold,
               Progress& progress) {
  run_chunks(
      device, tasks,
      [&](std::size_t lane, std::size_t first, std::size_t last) {
        return pack(work(lane, first, last));
      },
      [&](const Chunk& chunk) {
        std::invoke_result_t<Work, std::size_t, std::size_t, std::size_t> results;
        unpack(chunk.bytes, results);
        for (std::size_t i = 0; i < results.size(); ++i)
          fold(chunk.first + i, std::move(results[i]));
      },
      progress);
}

}  // namespace binet
