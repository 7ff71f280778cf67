// A stable sort. libstdc++ 12's own calls a deprecated function, which Clang reports as our error.
#pragma once

#include <algorithm>
#include <functional>
#include <list>

namespace cudafy {

template <class Range, class Less = std::less<>, class Key = std::identity>
void sort_stably(Range&& range, Less less = {}, Key key = {}) {
    std::list<std::ranges::range_value_t<Range>> items(std::make_move_iterator(range.begin()),
                                                       std::make_move_iterator(range.end()));
    items.sort([&](const auto& a, const auto& b) { return less(std::invoke(key, a), std::invoke(key, b)); });
    std::ranges::move(items, range.begin());
}

} // namespace cudafy
