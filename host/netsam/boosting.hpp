// Componentwise L2 boosting of every gene on all others. A device picks; the host keeps the books.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "backend.hpp"
#include "binet/network.hpp"
#include "netsam/regressions.hpp"

namespace binet {

/// The host memory that a network takes while it is boosted, beyond BoostCapacity's.
std::size_t bookkeeping_bytes(std::size_t genes, std::size_t samples, const BoostOptions& options);

/// Throws an InputError that ends in `advice` unless `bytes`, for one network, fit `memory`.
void require_network_memory(std::size_t genes, std::size_t bytes, std::size_t memory,
                            std::string_view advice);

/// Boosts one batch, and advances `progress` by one for each round of each network.
std::vector<Regressions> boost_networks(BoostKernels& kernels, std::span<const Profiles> networks,
                                        const BoostOptions& options, bool all_threads,
                                        Progress& progress);

}  // namespace binet
