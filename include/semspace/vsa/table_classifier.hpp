#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <initializer_list>
#include <limits>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/search.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/detail/column_scaler.hpp>
#include <semspace/vsa/detail/exemplars.hpp>
#include <semspace/vsa/detail/margin_training.hpp>
#include <semspace/vsa/detail/table_fitting.hpp>
#include <semspace/vsa/detail/table_scores.hpp>
#include <semspace/vsa/number_range.hpp>
#include <semspace/vsa/projection_encoder.hpp>

namespace semspace {

template <class T>
struct SaveTraits;

struct ClassifyOptions {
  /// 0 for every core.
  int threads = 0;
};

/// Classifies rows of numbers. `table_classifier` makes one.
///
/// A row is scaled, encoded by a `ProjectionEncoder` and compared with each class of a
/// `Classifier`, in O(D (log(columns) + classes)). A score is the dot product, scaled to be about a
/// cosine. Every call throws `InvalidArgument` for a row of the wrong size, or with a missing or
/// infinite value. Const calls are safe from many threads.
template <LabelType Label = std::string>
class TableClassifier {
 public:
  /// From its parts. Throws `InvalidArgument` unless they fit together.
  TableClassifier(detail::ColumnScaler scaler, ProjectionEncoder encoder,
                  Classifier<Label> classifier, detail::Exemplars exemplars, int epochs,
                  Index rehearsed = 0)
      : scaler_(std::move(scaler)),
        encoder_(std::move(encoder)),
        classifier_(std::move(classifier)),
        exemplars_(std::move(exemplars)),
        epochs_(epochs),
        rehearsed_(rehearsed) {
    detail::bits::require_same_dimensions(encoder_.dimensions(), classifier_.dimensions());
    for (const auto size :
         {scaler_.half_medians.size(), scaler_.half_deviations.size(), scaler_.weights.size()})
      detail::require_count("columns", static_cast<Index>(size), columns());
    detail::require_at_least("the number of exemplars", exemplars_.size(), 1);
    detail::require_count("values of exemplars", std::ssize(exemplars_.values),
                          exemplars_.size() * columns());
    for (const Index own : exemplars_.classes) static_cast<void>(labels()[own]);
    detail::require_at_least("the place of rehearsal", rehearsed, 0);
  }

  [[nodiscard]] const LabelIndex<Label>& labels() const noexcept { return classifier_.labels(); }
  [[nodiscard]] Index columns() const noexcept { return encoder_.inputs(); }
  [[nodiscard]] int dimensions() const { return encoder_.dimensions(); }
  /// What fitting chose or was given.
  [[nodiscard]] double width() const noexcept { return encoder_.options().width; }
  [[nodiscard]] int epochs() const noexcept { return epochs_; }

  /// The best class, or nothing if the row is further from the training rows than nearly all of
  /// them are from each other.
  template <NumberRange Row = std::initializer_list<double>>
  [[nodiscard]] std::optional<Scored<Label>> classify(const Row& row) const {
    return classify_point(scale(row));
  }

  /// `classify` for each row of a matrix.
  template <class Rows>
  [[nodiscard]] std::vector<std::optional<Scored<Label>>> classify_each(
      const Eigen::DenseBase<Rows>& rows, const ClassifyOptions& options = {}) const {
    constexpr Index batch = 32;
    const auto& table = rows.eval();
    std::vector<std::optional<Scored<Label>>> classes(table.rows());
    const int threads = detail::threads_for(table.rows() * dimensions() / 2, options.threads);
    detail::parallel_tasks((table.rows() + batch - 1) / batch, threads, [&](Index task) {
      for (Index i = task * batch; i < std::min(table.rows(), (task + 1) * batch); ++i)
        classes[i] = classify_point(scale(table.row(i), i));
    });
    return classes;
  }

  /// The n best classes, best first, however strange the row is.
  template <NumberRange Row = std::initializer_list<double>>
  [[nodiscard]] Ranking<Label> nearest(const Row& row, Index n = 10,
                                       const SearchOptions<Label>& options = {}) const {
    return std::move(search(1, [&](Index) { return scale(row); }, n, options).front());
  }

  /// `nearest` for each row of a matrix.
  template <class Rows>
  [[nodiscard]] std::vector<Ranking<Label>> nearest_each(
      const Eigen::DenseBase<Rows>& rows, Index n = 10,
      const SearchOptions<Label>& options = {}) const {
    const auto& table = rows.eval();
    return search(table.rows(), [&](Index i) { return scale(table.row(i), i); }, n, options);
  }

  /// Learns one more row, whose class may be new. The columns keep the scales that were fitted.
  /// It also rehearses a few old rows, so that a run of one class does not push the others out.
  template <NumberRange Row = std::initializer_list<double>>
  void learn(LabelView<Label> label, const Row& row) {
    const detail::ScaledRow point = scale(row);
    const Hypervector code = encode(point);
    const std::optional<Index> known = labels().find(label);
    const Index own = known.value_or(labels().size());
    if (!known) classifier_.learn(label, code);
    exemplars_.offer(point, own, std::ranges::count(exemplars_.classes, own));

    constexpr Index rehearsals = 8;
    retrain({code, own});
    for (Index i = 0; i < rehearsals; ++i) {
      rehearsed_ = (rehearsed_ % exemplars_.size() + 1) % exemplars_.size();
      retrain({encode(exemplars_[rehearsed_]), exemplars_.classes[rehearsed_]});
    }
    retrain({code, own});
  }

 private:
  friend struct SaveTraits<TableClassifier>;

  [[nodiscard]] const detail::Prototypes& prototypes() const { return storage_of(classifier_); }

  template <NumberRange Row>
  [[nodiscard]] detail::ScaledRow scale(const Row& row, Index position = detail::single_row) const {
    if (labels().empty()) detail::bits::throw_moved_from();
    return scaler_(row, position);
  }

  [[nodiscard]] Hypervector encode(const detail::ScaledRow& point) const {
    return detail::encode_point(encoder_, point);
  }

  /// All classes share one norm, or a class of few rows would resemble everything.
  template <std::invocable<Index, double> Take>
  void score_classes(const detail::ScaledRow& point, const Take& take) const {
    double squares = 1;
    for (Index c = 0; c < labels().size(); ++c) squares += prototypes().squared_norm(c);
    const double scale = std::sqrt(static_cast<double>(labels().size()) / (squares * dimensions()));
    detail::score_point(prototypes(), encode(point),
                        [&](Index c, double product) { take(c, scale * product); });
  }

  [[nodiscard]] std::optional<Scored<Label>> classify_point(const detail::ScaledRow& point) const {
    if (exemplars_.is_novel(point)) return std::nullopt;
    Scored<Index> best{0, -std::numeric_limits<double>::infinity()};
    score_classes(point, [&](Index c, double score) {
      if (score > best.score) best = {c, score};
    });
    return Scored<Label>{labels()[best.label], best.score};
  }

  template <std::invocable<Index> PointAt>
  [[nodiscard]] std::vector<Ranking<Label>> search(Index count, const PointAt& point_at, Index n,
                                                   const SearchOptions<Label>& options) const {
    const Index cost = dimensions() / 2;
    return detail::search_classes(
        labels(), count, cost, n, options,
        [&](Index i, const auto& take) { score_classes(point_at(i), take); });
  }

  void retrain(const detail::EncodedSample& sample) {
    detail::correct(storage_of(classifier_), sample, detail::lead_of(prototypes(), sample));
  }

  detail::ColumnScaler scaler_;
  ProjectionEncoder encoder_;
  Classifier<Label> classifier_;
  detail::Exemplars exemplars_;
  int epochs_;
  Index rehearsed_;  // The exemplar that `learn` rehearsed last.
};

/// Fits a classifier to `samples`, a sample a row, and the class of each.
///
/// It learns each column's scale and relevance, chooses the kernel's width and the number of epochs
/// on held-out rows, and retrains with a margin. Constant columns are ignored. It takes
/// O(rows * classes * D) time an epoch, and D / 8 + 4 * columns bytes a row. Throws
/// `InvalidArgument` for an empty table, a wrong number of labels, or a missing or infinite value.
template <class Samples, LabelType Label>
TableClassifier<Label> table_classifier(const Eigen::DenseBase<Samples>& samples,
                                        const std::vector<Label>& labels,
                                        const TableClassifierOptions& options = {}) {
  const auto& table = samples.eval();
  const Index rows = table.rows();
  detail::require_at_least("the number of samples", rows, 1);
  detail::require_at_least("the number of columns", table.cols(), 1);
  detail::require_count("labels", std::ssize(labels), rows);
  detail::bits::checked_dimensions(options.dimensions);
  if (options.width) detail::require_at_least("width", *options.width, 0.01);
  if (options.epochs) detail::require_at_least("epochs", *options.epochs, 1);

  std::vector<Index> order(rows);
  std::iota(order.begin(), order.end(), 0);
  detail::random_for(detail::RandomStream::row_order, options.seed).shuffle(order);
  detail::ColumnScaler scaler = detail::fit_medians(table, order, options.threads);

  LabelIndex<Label> classes;
  detail::TrainingSet set{detail::Points(table.cols(), rows), std::vector<Index>(rows)};
  std::vector<Index> place(rows);
  for (Index i = 0; i < rows; ++i) place[order[i]] = i;
  for (Index row = 0; row < rows; ++row) set.classes[place[row]] = classes.add(labels[row]);
  set.class_count = classes.size();
  const int threads = detail::threads_for(10 * table.size(), options.threads);
  detail::parallel_shares(rows, threads, [&](detail::Share share) {
    for (Index row = share.begin; row < share.end; ++row)
      set.points.col(place[row]) = scaler(table.row(row), row);
  });

  const auto candidates = detail::column_weights(set.points, set.classes, set.class_count);
  const auto [weights, width] = detail::choose_kernel(set, candidates, options);
  scaler.weights.assign(weights->begin(), weights->end());
  ProjectionEncoder encoder(options.dimensions, static_cast<int>(table.cols()),
                            {.width = width, .seed = options.seed});
  auto [prototypes, epochs] = detail::train_prototypes(
      set.encode(encoder, *weights, rows, 10, options.threads), set.class_count, options);

  set.points.colwise() *= *weights;
  return {std::move(scaler), std::move(encoder),
          Classifier<Label>(options.dimensions, std::move(classes), std::move(prototypes)),
          detail::choose_exemplars(set.points, set.classes, set.class_count, options.threads),
          epochs};
}

}  // namespace semspace
