#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <semspace/core/detail/counting_sort.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/types.hpp>

namespace semspace::detail {

/// Rows and columns of a matrix, each in ascending order.
struct Submatrix {
  std::span<const int> rows;
  std::span<const int> cols;
};

/// 0, 1, ..., count - 1.
inline std::vector<int> numbers_below(Index count) {
  std::vector<int> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// Positions, grouped by a number that each has. Those whose number is negative are left out.
class Grouping {
 public:
  Grouping() = default;

  Grouping(std::span<const int> numbers, Index groups)
      : starts_(groups + 1), positions_(numbers.size()) {
    const auto read = [numbers](Share share, const auto& emit) {
      for (Index i = share.begin; i < share.end; ++i) {
        if (numbers[i] >= 0) emit(numbers[i], static_cast<int>(i));
      }
    };
    counting_sort(std::ssize(numbers), std::span(starts_), 1, read,
                  [this](int at, int position) { positions_[at] = position; });
  }

  std::span<const int> operator[](Index group) const {
    return {positions_.data() + starts_[group], positions_.data() + starts_[group + 1]};
  }

 private:
  std::vector<int> starts_;
  std::vector<int> positions_;
};

/// The connected components of the graph in which each nonzero entry joins its row to its column.
/// An empty column is a component, and an empty row is in none. A connected matrix lists none.
struct Components {
  std::vector<double> squared_norms;
  Grouping rows;
  Grouping cols;
};

/// Union-find. The root of a set is its least member.
class DisjointSets {
 public:
  explicit DisjointSets(Index size) : parents_(numbers_below(size)), count_(size) {}

  [[nodiscard]] Index count() const { return count_; }

  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Returns the root of the union.
  int unite(int root, int member) {
    if (parents_[member] == root) return root;
    const int other = find(member);
    if (other != root) --count_;
    return parents_[member] = parents_[std::max(root, other)] = std::min(root, other);
  }

 private:
  std::vector<int> parents_;
  Index count_;
};

/// `read_row(row, visit)` calls `visit(col, value)` for a row's entries. O(entries) at most.
template <class ReadRow>
Components find_components(Index rows, Index cols, const ReadRow& read_row) {
  DisjointSets sets(cols);
  std::vector<int> of_row(rows);
  std::vector<double> squares(cols);
  for (Index row = 0; row < rows && sets.count() > 1; ++row) {
    int root = -1;
    double sum = 0;
    read_row(row, [&](int col, double value) {
      if (value == 0) return;
      root = root < 0 ? sets.find(col) : sets.unite(root, col);
      sum += value * value;
    });
    of_row[row] = root;
    if (root >= 0) squares[root] += sum;
  }
  if (sets.count() == 1) return {};

  std::vector<double> squared_norms(sets.count());
  std::vector<int> of_col(cols);
  for (int col = 0, next = 0; col < cols; ++col) {
    const int root = sets.find(col);
    of_col[col] = root == col ? next++ : of_col[root];
    squared_norms[of_col[col]] += squares[col];
  }
  for (int& number : of_row) number = number < 0 ? -1 : of_col[number];
  return {std::move(squared_norms), {of_row, sets.count()}, {of_col, sets.count()}};
}

}  // namespace semspace::detail
