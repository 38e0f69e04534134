// Observed against shuffled counts, as `mine` and `sweep` write them.
#pragma once

#include "binet/mine.hpp"
#include "io/result_tables.hpp"
#include "io/stored_table.hpp"

namespace binet {

template <class Row>
void add_shuffle_columns(TableOf<Row>& out) {
  out.template add<Reals>("beta", &ShuffleCount::beta);
  out.template add<Reals>("seed_weight", &ShuffleCount::weight);
  out.template add<Integers>("observed", &ShuffleCount::observed);
  out.template add<Reals>("shuffled", &ShuffleCount::shuffled);
  out.template add<Reals>("fdr", &ShuffleCount::fdr);
}

/// None if the result has no shuffles.
inline std::vector<ShuffleCount> read_shuffle_counts(const ResultStore& store) {
  if (!store.file().contains("shuffles")) return {};
  const StoredTable table(store, "shuffles", "beta");
  std::vector<ShuffleCount> counts(table.rows());
  const auto rows = pointers_to(counts);
  fill_from(table.reals("beta"), rows, &ShuffleCount::beta);
  fill_from(table.reals("seed_weight"), rows, &ShuffleCount::weight);
  fill_from(table.reals("observed"), rows, &ShuffleCount::observed);
  fill_from(table.reals("shuffled"), rows, &ShuffleCount::shuffled);
  fill_from(table.reals("fdr"), rows, &ShuffleCount::fdr);
  return counts;
}

}  // namespace binet
