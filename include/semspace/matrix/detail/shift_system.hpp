#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/types.hpp>
#include <semspace/matrix/detail/approximate_cholesky.hpp>
#include <semspace/matrix/detail/write_rows.hpp>

namespace semspace::detail {

/// The normal equations for the shifts of one side of a matrix, once those of the other side have
/// been eliminated. Each line of the other side is a group, whose members are the lines it crosses:
///
///   (S y)(m) = (count(m) + d) y(m) - the sum over m's groups g of (total of y in g) / (|g| + d)
///
/// With the shorter side as the members, the vectors stay in the cache. The elimination also
/// halves the passes, and a group of one only adds to the diagonal.
class ShiftSystem {
 public:
  /// `for_each_cell(visit)` calls `visit(group, member)` for each stored cell.
  template <class Cells>
  ShiftSystem(const Eigen::VectorXi& group_sizes, const Eigen::VectorXi& member_counts,
              const Cells& for_each_cell, double damping, int threads)
      : damping_(damping) {
    BulkVector<int> next = lay_out(group_sizes);
    // The cells of groups of one all go to a spare place at the end.
    members_.resize(static_cast<std::size_t>(starts_.back()) + 1);
    for_each_cell([&, spare = starts_.back()](Index group, Index member) {
      const int at = next[group];
      members_[at] = static_cast<int>(member);
      next[group] = at + static_cast<int>(at != spare);
    });

    Eigen::VectorXd shared = Eigen::VectorXd::Zero(member_counts.size());
    Eigen::VectorXd taken = shared;
    for (Index group = 0; group < groups(); ++group) {
      const double part = per_member(group);
      for (const int member : members_of(group)) {
        shared[member] += 1;
        taken[member] += part;
      }
    }
    grounds_ = damping + (member_counts.cast<double>() - shared).array() * damping / (1 + damping);
    own_ = grounds_ + shared;
    inverse_diagonal_ = (own_.array() > 0).select(1 / (own_ - taken).array(), 0);
    // Each part costs a vector.
    const Index cells = starts_.back();
    parts_ =
        static_cast<int>(std::clamp<Index>(cells / (size() + 1), 1, threads_for(cells, threads)));
  }

  /// The y with S y = `residual`, by conjugate gradients, to a squared error of `allowed`.
  [[nodiscard]] Eigen::VectorXd solve(Eigen::VectorXd residual, double allowed) const {
    // The diagonal is preconditioner enough for most data. Where rows are linked only through long
    // chains, as in a band, it would need a pass for each link.
    constexpr int passes_with_diagonal = 100;
    constexpr int most_passes = 1000;
    std::optional<ApproximateCholesky> factor;
    Eigen::VectorXd y = Eigen::VectorXd::Zero(size());
    Eigen::VectorXd direction = y;
    Eigen::VectorXd estimate = y;
    Eigen::MatrixXd changes(size(), parts_);
    double error = 0;
    for (int pass = 0; pass < most_passes; ++pass) {
      if (pass == passes_with_diagonal) factor = factorize();
      if (factor) {
        estimate = residual;
        factor->solve({estimate.data(), estimate.data() + size()});
      } else {
        estimate = residual.cwiseProduct(inverse_diagonal_);
      }
      const double before = std::exchange(error, residual.dot(estimate));
      if (error <= allowed) return y;
      const bool restart = pass == 0 || pass == passes_with_diagonal;
      direction = estimate + (restart ? 0 : error / before) * direction;
      apply(direction, changes);
      const double step = error / direction.dot(changes.col(0));
      y += step * direction;
      residual -= step * changes.col(0);
    }
    throw ConvergenceError("the shifts of rows and columns did not settle in " +
                           number_text(most_passes) + " passes: give a larger damping");
  }

  /// For each member, the first of those that groups connect it to.
  [[nodiscard]] std::vector<int> components() const {
    std::vector<int> leaders(static_cast<std::size_t>(size()));
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto find = [&](int member) {
      while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
      return member;
    };
    for (Index group = 0; group < groups(); ++group) {
      int first = find(members_of(group).front());
      for (const int member : members_of(group)) {
        if (leaders[member] == first) continue;
        const int other = find(member);
        leaders[std::max(first, other)] = std::min(first, other);
        first = std::min(first, other);
      }
    }
    for (int& leader : leaders) leader = leaders[leader];
    return leaders;
  }

 private:
  [[nodiscard]] Index size() const { return own_.size(); }
  [[nodiscard]] Index groups() const { return std::ssize(starts_) - 1; }

  [[nodiscard]] std::span<const int> members_of(Index group) const {
    return {members_.data() + starts_[group], members_.data() + starts_[group + 1]};
  }

  [[nodiscard]] double per_member(Index group) const {
    return 1 / (starts_[group + 1] - starts_[group] + damping_);
  }

  /// Orders the groups of two or more by size, so that the ends of loops over them are predicted.
  /// Returns where the members of each will begin.
  BulkVector<int> lay_out(const Eigen::VectorXi& sizes) {
    constexpr int largest = 64;  // larger groups stay in their order
    std::vector<int> first_group(largest + 2);
    std::vector<int> first_member(largest + 2);
    for (const int size : sizes) {
      if (size < 2) continue;
      first_group[std::min(size, largest) + 1] += 1;
      first_member[std::min(size, largest) + 1] += size;
    }
    std::partial_sum(first_group.begin(), first_group.end(), first_group.begin());
    std::partial_sum(first_member.begin(), first_member.end(), first_member.begin());
    starts_.assign(static_cast<std::size_t>(first_group.back()) + 1, first_member.back());
    BulkVector<int> begins(static_cast<std::size_t>(sizes.size()), first_member.back());
    for (Index line = 0; line < sizes.size(); ++line) {
      if (sizes[line] < 2) continue;
      const int kind = std::min(sizes[line], largest);
      begins[line] = starts_[first_group[kind]++] = first_member[kind];
      first_member[kind] += sizes[line];
    }
    return begins;
  }

  /// Leaves S y in the first column of `changes`. The others are each part's own.
  void apply(const Eigen::VectorXd& y, Eigen::MatrixXd& changes) const {
    share_rows(groups(), running_total(starts_.data()), parts_, [&](Share share) {
      double* change = changes.col(share.part).data();
      std::fill_n(change, size(), 0.0);
      for (Index group = share.begin; group < share.end; ++group) {
        double total = 0;
        for (const int member : members_of(group)) total += y[member];
        total *= per_member(group);
        for (const int member : members_of(group)) change[member] -= total;
      }
    });
    changes.col(0) += own_.cwiseProduct(y);
    for (int part = 1; part < parts_; ++part) changes.col(0) += changes.col(part);
  }

  /// S is what eliminating the groups leaves of the Laplacian of members and groups.
  [[nodiscard]] ApproximateCholesky factorize() const {
    const auto ground = static_cast<int>(size() + groups());
    std::vector<ApproximateCholesky::Edge> edges;
    edges.reserve(members_.size() + static_cast<std::size_t>(ground));
    for (int member = 0; member < size(); ++member)
      edges.push_back({member, ground, grounds_[member]});
    for (Index group = 0; group < groups(); ++group) {
      const auto node = static_cast<int>(size() + group);
      edges.push_back({node, ground, damping_});
      for (const int member : members_of(group)) edges.push_back({member, node, 1});
    }
    return {ground, edges};
  }

  double damping_;
  int parts_ = 1;
  BulkVector<int> starts_;
  BulkVector<int> members_;
  Eigen::VectorXd grounds_;  // the pull of damping on a member, with that through its groups of one
  Eigen::VectorXd own_;      // that, plus the number of its larger groups
  Eigen::VectorXd inverse_diagonal_;
};

}  // namespace semspace::detail
