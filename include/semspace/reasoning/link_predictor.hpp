#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/ranking.hpp>
#include <semspace/core/search.hpp>
#include <semspace/core/types.hpp>
#include <semspace/network/feature.hpp>
#include <semspace/network/network.hpp>
#include <semspace/reasoning/detail/fit_links.hpp>
#include <semspace/reasoning/detail/link_model.hpp>
#include <semspace/reasoning/detail/link_reasons.hpp>
#include <semspace/reasoning/detail/rank_unknown.hpp>
#include <semspace/reasoning/explain.hpp>
#include <semspace/reasoning/options.hpp>
#include <semspace/space/lazy_vector.hpp>
#include <semspace/space/product_view.hpp>

namespace semspace {

/// Scores any (source, relation, target) over a network's concepts and relations, from the features
/// of the two concepts and the paths between them. `link_predictor` fits one.
///
/// A triple has one score, to rounding, whichever call asks for it. For a fact that is not stated,
/// it is roughly the log of its chance of being the answer to a query that lacks one.
///
/// A query takes O(concepts x axes + edges). Copies share everything, and const calls are safe from
/// many threads. Calls that take a name throw `UnknownLabel` if it is not held.
template <Real Scalar = float>
class LinkPredictor {
 public:
  using NamePair = std::pair<std::string, std::string>;

  /// For `link_predictor` and `load`.
  explicit LinkPredictor(detail::LinkModel<Scalar> model)
      : model_(std::make_shared<const detail::LinkModel<Scalar>>(std::move(model))) {}

  // A move copies too, so that no predictor is ever without its model.
  LinkPredictor(const LinkPredictor&) = default;
  LinkPredictor& operator=(const LinkPredictor&) = default;

  /// The facts that it was fitted to.
  [[nodiscard]] const Network& network() const noexcept { return model_->network; }

  /// The score of (source, relation, ?) for every concept. `top` passes over what is stated.
  [[nodiscard]] LazyVector<> targets(std::string_view source, std::string_view relation) const {
    return answers({role_of(relation), node_of(source)});
  }

  /// The same for (?, relation, target).
  [[nodiscard]] LazyVector<> sources(std::string_view relation, std::string_view target) const {
    return answers({detail::inverse_role(role_of(relation)), node_of(target)});
  }

  /// `targets(source, relation).top(n, options)` for each pair, as a batch, which is faster.
  [[nodiscard]] std::vector<Ranking<>> targets_each(const std::vector<NamePair>& pairs,
                                                    Index n = 10,
                                                    const SearchOptions<>& options = {}) const {
    std::vector<detail::LinkQuery> queries;
    queries.reserve(pairs.size());
    for (const auto& [source, relation] : pairs)
      queries.push_back({role_of(relation), node_of(source)});
    return top_each(queries, n, options);
  }

  /// The same for `sources(relation, target)`.
  [[nodiscard]] std::vector<Ranking<>> sources_each(const std::vector<NamePair>& pairs,
                                                    Index n = 10,
                                                    const SearchOptions<>& options = {}) const {
    std::vector<detail::LinkQuery> queries;
    queries.reserve(pairs.size());
    for (const auto& [relation, target] : pairs) {
      queries.push_back({detail::inverse_role(role_of(relation)), node_of(target)});
    }
    return top_each(queries, n, options);
  }

  /// Costs as much as a query, so for many targets of one source read them from `targets`.
  [[nodiscard]] double score(std::string_view source, std::string_view relation,
                             std::string_view target) const {
    const int node = node_of(target);
    return model_->scores({role_of(relation), node_of(source)})[node];
  }

  /// The n likeliest facts about a concept that are not stated, over all relations and both
  /// directions. It makes two queries for each relation.
  [[nodiscard]] Ranking<Feature> likely_facts(std::string_view subject, Index n = 10,
                                              const SearchOptions<Feature>& options = {}) const {
    if (std::isnan(options.min_score) || std::isnan(options.max_score)) {
      throw InvalidArgument("min_score or max_score is not a number");
    }
    const int node = node_of(subject);
    const Index concepts = network().concepts().size();
    const int roles = model_->evidence.graph->role_count();
    const int threads = detail::threads_for(100 * concepts * roles, options.threads);
    TopN best(n, options.min_score);
    std::vector<Eigen::VectorX<Scalar>> scores(threads);
    for (int first = 0; first < roles; first += threads) {
      detail::continue_or_throw(options.progress, {"search", first, roles});
      const int count = std::min(threads, roles - first);
      detail::parallel_tasks(count, threads, [&](Index i) {
        scores[i] = model_->scores({first + static_cast<int>(i), node});
      });
      for (int role = first; role < first + count; ++role) {
        const auto stated = model_->evidence.graph->answers({role, node});
        for (int other = 0; other < concepts; ++other) {
          const double score = scores[role - first][other];
          if (score < best.threshold() || score > options.max_score || stated.find(other)) continue;
          if (options.filter && !options.filter(feature_at(role * concepts + other))) continue;
          best.offer(role * concepts + other, score);
        }
      }
    }
    Ranking<Feature> facts;
    for (const auto& [at, score] : std::move(best).ranked())
      facts.push_back({feature_at(at), score});
    return facts;
  }

  /// The score as a `baseline`, which is what the two concepts get for their kinds and their
  /// numbers of edges, plus reasons in these forms:
  ///
  /// | Reason | Meaning |
  /// |---|---|
  /// | `feature: pig IsA swine` | A fact about one end, shared by others that have such an edge |
  /// | `edge: leg PartOf pig` | Another edge between the two |
  /// | `path: pig IsA swine, swine HasA leg` | A path of two or three edges between them |
  /// | `stated: pig HasA leg` | The fact itself. Any that is stated to be false begins with `not` |
  [[nodiscard]] Explanation<> explain(std::string_view source, std::string_view relation,
                                      std::string_view target) const {
    const detail::LinkQuery query{role_of(relation), node_of(source)};
    return detail::LinkReasons<Scalar>(*model_, query, node_of(target)).explanation();
  }

  /// For `save` and `evaluate_links`.
  [[nodiscard]] const detail::LinkModel<Scalar>& model() const noexcept { return *model_; }

 private:
  [[nodiscard]] int node_of(std::string_view name) const {
    return static_cast<int>(network().concepts().position(name));
  }

  [[nodiscard]] int role_of(std::string_view relation) const {
    return detail::forward_role(static_cast<int>(network().relations().position(relation)));
  }

  /// Features are numbered by role, and then by concept.
  [[nodiscard]] Feature feature_at(Index at) const {
    const auto& concepts = network().concepts();
    const auto role = static_cast<int>(at / concepts.size());
    return {detail::is_forward(role) ? Side::right : Side::left,
            network().relations()[detail::relation_of(role)], concepts[at % concepts.size()]};
  }

  /// As the one row of a view with one axis, the scores get every call of a `LazyVector`.
  [[nodiscard]] LazyVector<> answers(detail::LinkQuery query) const {
    const auto& concepts = network().concepts();
    const ProductView<int, std::string> view(
        {LabelIndex<int>::numbered(1), DenseValues<double>::Ones(1, 1)}, Eigen::VectorXd::Ones(1),
        {concepts, DenseValues<double>(model_->scores(query).template cast<double>())});
    const auto known = model_->evidence.graph->answers(query).cols;
    std::vector<std::string> stated;
    stated.reserve(known.size());
    for (const int node : known) stated.push_back(concepts[node]);
    return view.row(0).without(stated);
  }

  /// Queries are answered in order of role, since those of one role share work.
  [[nodiscard]] std::vector<Ranking<>> top_each(const std::vector<detail::LinkQuery>& queries,
                                                Index n, const SearchOptions<>& options) const {
    std::vector<detail::LinkQuery> sorted = queries;
    std::ranges::sort(sorted);
    const auto offer = [&](Index first, std::span<detail::Collector> best) {
      auto collector = best.begin();
      for (const auto batch : detail::batches_of(std::span(sorted).subspan(first, best.size()))) {
        auto scorer = model_->scorer(batch);
        for (Index i = 0; i < std::ssize(batch); ++i) {
          detail::offer_unknown(scorer.scores(i), model_->evidence.graph->answers(batch[i]),
                                *collector++);
        }
      }
    };
    const auto found =
        detail::search_by_query(network().concepts(), std::ssize(sorted), n, options, offer);
    std::vector<Ranking<>> rankings;
    rankings.reserve(queries.size());
    for (const auto& query : queries) {
      rankings.push_back(found[std::ranges::lower_bound(sorted, query) - sorted.begin()]);
    }
    return rankings;
  }

  std::shared_ptr<const detail::LinkModel<Scalar>> model_;
};

/// Learns what each kind of evidence is worth, for each relation, on edges that it holds out of
/// `network`, and then gathers the evidence from all of them. Weights count by their square roots,
/// and a negative one counts against.
///
/// Time and memory are linear in the edges and, beyond `max_exact`, in the concepts. Throws
/// `InvalidArgument` for a network without edges or a bad option.
template <Real Scalar = float>
LinkPredictor<Scalar> link_predictor(const Network& network, const PredictorOptions& options = {}) {
  detail::validate(options);
  if (network.edge_count() == 0) throw InvalidArgument("link_predictor needs at least one edge");
  const std::vector<Network::Edge> edges = detail::distinct_edges<Scalar>(network);
  DenseValues<Scalar> weights = detail::fit_link_weights<Scalar>(network, edges, options);
  return LinkPredictor<Scalar>(
      {network, detail::gather_evidence<Scalar>(network, edges, options), std::move(weights)});
}

}  // namespace semspace
