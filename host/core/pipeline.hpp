#pragma once

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace binet {

/// Passes items through three steps: take(item) in order, until it returns false; work(item) in
/// parallel; and finish(item) in order. A few items are used again and again, buffers and all.
template <class Item, class Take, class Work, class Finish>
void run_pipeline(const Take& take, const Work& work, const Finish& finish) {
  // They live here, because oneTBB leaks what is in flight when a step throws.
  std::vector<Item> items(std::min(2 * tbb::this_task_arena::max_concurrency(), 16));
  std::size_t taken = 0;
  const auto first = [&](tbb::flow_control& control) {
    Item* item = &items[taken++ % items.size()];
    if (!take(*item)) control.stop();
    return item;
  };
  const auto second = [&](Item* item) {
    work(*item);
    return item;
  };
  tbb::parallel_pipeline(items.size(),
                         tbb::make_filter<void, Item*>(tbb::filter_mode::serial_in_order, first) &
                             tbb::make_filter<Item*, Item*>(tbb::filter_mode::parallel, second) &
                             tbb::make_filter<Item*, void>(tbb::filter_mode::serial_in_order,
                                                           [&](Item* item) { finish(*item); }));
}

}  // namespace binet
