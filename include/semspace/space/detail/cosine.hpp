#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/types.hpp>
#include <semspace/kernels/panel.hpp>
#include <semspace/matrix/storage.hpp>
#include <semspace/space/detail/exact.hpp>
#include <semspace/space/detail/question.hpp>
#include <semspace/space/detail/row_store.hpp>

// The questions that an `Embedding` asks, by position.

namespace semspace::detail {

/// As `row_lengths`, but throws `InvalidArgument`, naming the row's label, where one is not finite.
template <LabelType Label, Real Scalar>
std::vector<double> checked_lengths(std::span<const Label> labels,
                                    const DenseValues<Scalar>& values,
                                    const Eigen::VectorXd& scales, int threads) {
  std::vector<double> lengths = row_lengths(panel_of(values), scales, threads);
  const auto bad = std::ranges::find_if(lengths, [](double x) { return !std::isfinite(x); });
  if (bad == lengths.end()) return lengths;
  throw InvalidArgument("the vector of \"" + label_text(labels[bad - lengths.begin()]) +
                        "\" is not finite");
}

/// What divides each row to make its products cosines.
template <LabelType Label, Real Scalar>
std::vector<double> cosine_divisors(std::span<const Label> labels,
                                    const DenseValues<Scalar>& values, int threads) {
  auto lengths = checked_lengths(labels, values, Eigen::VectorXd::Ones(values.cols()), threads);
  std::ranges::replace(lengths, 0.0, 1.0);  // whatever divides a row of zeros, its cosines are 0
  return lengths;
}

inline LinearQuestion like_vector(Eigen::VectorXd vector) {
  const double length = length_of(vector);
  if (!std::isfinite(length)) throw InvalidArgument("the length of the vector overflows a double");
  return {.probes = {cosine_probe(std::move(vector), length)}, .limit = 1};
}

template <Real Scalar>
Probe probe_of_row(const RowStore<Scalar>& rows, Index row) {
  return cosine_probe(rows.row(row), rows.divisor(row));
}

template <Real Scalar>
LinearQuestion like_row(const RowStore<Scalar>& rows, Index row) {
  return {.probes = {probe_of_row(rows, row)}, .excluded = {row}, .limit = 1};
}

/// `members` holds rows with their weights.
template <Real Scalar>
LinearQuestion like_sum(const RowStore<Scalar>& rows, const Ranking<Index>& members) {
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(rows.values().cols());
  for (const auto& [row, weight] : members) rows.add_row(row, weight, sum);
  LinearQuestion question = like_vector(std::move(sum));
  question.excluded.reserve(members.size());
  for (const auto& member : members) question.excluded.push_back(member.label);
  std::ranges::sort(question.excluded);
  return question;
}

template <Real Scalar>
LinearQuestion analogy_by_sum(const RowStore<Scalar>& rows, std::array<Index, 3> abc) {
  return like_sum(rows, {{abc[0], -1}, {abc[1], 1}, {abc[2], 1}});
}

template <Real Scalar>
RatioQuestion analogy_by_ratio(const RowStore<Scalar>& rows, std::array<Index, 3> abc) {
  RatioQuestion question{.probes = {probe_of_row(rows, abc[1]), probe_of_row(rows, abc[2]),
                                    probe_of_row(rows, abc[0])},
                         .excluded = {abc.begin(), abc.end()}};
  question.probes[2].vector *= -1;
  std::ranges::sort(question.excluded);
  return question;
}

}  // namespace semspace::detail
