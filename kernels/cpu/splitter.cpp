#include "cpu/splitter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

namespace binet::cpu {

Splitter::Splitter(std::unique_ptr<Lloyd> lloyd, const CohortView& cohort)
    : lloyd_(std::move(lloyd)),
      cohort_(cohort),
      words_(word_count(cohort.patients)),
      first_copies_(words_),
      nearer_second_(words_ * lloyd_->lanes()),
      nearer_first_(nearer_second_.size()) {}

Split Splitter::split(const SplitTest& test, const SplitRule& rule) {
  const std::uint32_t patients = cohort_.patients;
  const Entries entries = test.resample.entries();
  lloyd_->load(cohort_, test.genes, entries);
  std::ranges::fill(first_copies_, 0);
  for (std::uint32_t entry = 0; entry < patients; ++entry) {
    first_copies_[entry / 32] |= (entries.is_first_copy(entry) ? 1U : 0U) << (entry % 32);
  }

  // More restarts at once share more work, and keep more partitions.
  constexpr std::uint32_t together = 128;
  Split best;
  for (std::uint32_t first = 0; first < rule.restarts; first += together) {
    start(test, rule, first, std::min(together, rule.restarts - first));
    do {
      queue_.clear();
      for (Restart& restart : restarts_) advance(restart, rule.min_group);
      for (std::size_t done = 0; done < queue_.size(); done += lloyd_->lanes()) {
        expand(std::span(queue_).subspan(done, std::min(lloyd_->lanes(), queue_.size() - done)),
               rule.min_group);
      }
    } while (!queue_.empty());

    const std::uint32_t* winner = nullptr;
    for (const Restart& restart : restarts_) {
      const std::int64_t cost = partitions_.facts(restart.state / 2).cost;
      if (cost < 0 || cost >= best.cost) continue;
      best.cost = cost;
      winner = partitions_.bits(restart.state / 2);
    }
    if (winner == nullptr) continue;
    best.group.assign(words_, 0);
    for (std::uint32_t entry = 0; entry < patients; ++entry) {
      const std::uint32_t patient = entries.patient_of(entry);
      best.group[patient / 32] |= bit_of(winner, entry) << (patient % 32);
    }
  }
  if (best.found())
    best.log_rank = log_rank(cohort_.exits, patients, best.group.data(), entries.first);
  return best;
}

void Splitter::start(const SplitTest& test, const SplitRule& rule, std::uint32_t first,
                     std::uint32_t count) {
  const RandomStream random(rule.seed, test.key);
  partitions_.reset(cohort_.patients);
  restarts_.clear();
  for (std::uint32_t done = 0; done < count; done = restarts_.size()) {
    const std::size_t lanes = std::min<std::size_t>(lloyd_->lanes(), count - done);
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      lloyd_->centre_on(lane, starting_entries(random, test.replicate, first + done + lane,
                                               test.resample.entries(), cohort_.patients));
    }
    lloyd_->assign(lanes, nearer_second_.data(), nearer_first_.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      restarts_.push_back(
          {.state = partitions_.find_or_add(words_of(nearer_second_, lane)), .assignments = 1});
    }
  }
}

void Splitter::advance(Restart& restart, std::uint32_t min_group) {
  for (; restart.assignments <= max_assignments; ++restart.assignments) {
    const std::uint32_t partition = restart.state / 2;
    Partitions::Facts& facts = partitions_.facts(partition);
    const Partitions::State next = facts.next.at(restart.state % 2);
    if (facts.one_group || next == restart.state) {
      restart.assignments = max_assignments;  // void, or settled and costed
      continue;
    }
    if (restart.assignments == max_assignments) {
      if (facts.cost >= 0 || !is_candidate(partition, min_group)) continue;
      facts.wants_cost = true;
    } else if (next != Partitions::unknown) {
      restart.state = next;
      continue;
    }
    if (!std::exchange(facts.queued, true)) queue_.push_back(partition);
    return;
  }
}

void Splitter::expand(std::span<const std::uint32_t> partitions, std::uint32_t min_group) {
  const std::size_t lanes = partitions.size();
  std::array<const std::uint32_t*, Lloyd::max_lanes> groups{};

  for (std::size_t lane = 0; lane < lanes; ++lane) {
    groups.at(lane) = partitions_.bits(partitions[lane]);
  }
  lloyd_->centre_on_medians(std::span(groups).first(lanes));
  lloyd_->assign(lanes, nearer_second_.data(), nearer_first_.data());

  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::uint32_t partition = partitions[lane];
    const std::span<std::uint32_t> second = words_of(nearer_second_, lane);
    const std::span<std::uint32_t> first = words_of(nearer_first_, lane);
    const bool untied = std::ranges::equal(second, first, {}, {}, std::bit_not());
    const Partitions::State as_named = partitions_.find_or_add(second);
    const Partitions::State swapped = untied ? as_named ^ 1U : partitions_.find_or_add(first);

    Partitions::Facts& facts = partitions_.facts(partition);
    facts.next = {as_named, swapped};
    facts.queued = false;
    const bool settled = as_named == 2 * partition || swapped == (2 * partition) + 1;
    if ((settled || facts.wants_cost) && is_candidate(partition, min_group)) {
      facts.cost = lloyd_->cost(lane, partitions_.bits(partition));
    }
  }
}

bool Splitter::is_candidate(std::uint32_t partition, std::uint32_t min_group) const {
  const std::uint32_t* bits = partitions_.bits(partition);
  std::uint32_t inside = 0;
  std::uint32_t outside = 0;
  for (std::uint32_t word = 0; word < words_ && std::min(inside, outside) < min_group; ++word) {
    inside += std::popcount(first_copies_[word] & bits[word]);
    outside += std::popcount(first_copies_[word] & ~bits[word]);
  }
  return std::min(inside, outside) >= min_group;
}

std::span<std::uint32_t> Splitter::words_of(std::vector<std::uint32_t>& lanes,
                                            std::size_t lane) const {
  return std::span(lanes).subspan(lane * words_, words_);
}

}  // namespace binet::cpu
