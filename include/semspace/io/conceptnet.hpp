#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/detail/dictionary.hpp>
#include <semspace/io/read_report.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

struct ConceptNetOptions {
  /// Both ends of an edge must be in one of these, such as "en". Empty keeps every language.
  std::vector<std::string> languages{};
  /// Names a concept "ice_cream" in place of "/c/en/ice_cream". Needs exactly one language.
  bool strip_prefix = false;
  /// Makes "/c/en/bat/n/wn/animal" the same concept as "/c/en/bat".
  bool merge_senses = true;
  /// Makes a `NotCapableOf` edge a `CapableOf` edge of negative weight, and so for each `Not...`.
  bool negate = true;
  /// Adds the reverse of each edge whose relation is symmetric, such as `Synonym` or `RelatedTo`.
  /// The dump lists those one way only.
  bool symmetric = true;
  ReadReport* report = nullptr;
};

namespace detail {

/// The parts of "/c/en/bat/n/wn/animal".
struct ConceptUri {
  explicit ConceptUri(std::string_view uri) : whole(uri) {
    uri.remove_prefix(std::string_view("/c/").size());
    language = take_until(uri, '/');
    const auto prefix = whole.size() - uri.size();
    without_sense = whole.substr(0, prefix + take_until(uri, '/').size());
    term_start = prefix;
  }

  [[nodiscard]] std::string_view name(const ConceptNetOptions& options) const {
    return (options.merge_senses ? without_sense : whole)
        .substr(options.strip_prefix ? term_start : 0);
  }

  [[nodiscard]] bool is_in(const std::vector<std::string>& languages) const {
    return languages.empty() || std::ranges::find(languages, language) != languages.end();
  }

  std::string_view whole;
  std::string_view without_sense;
  std::string_view language;
  std::size_t term_start;
};

constexpr bool is_negated(std::string_view relation) {
  return relation.size() > 3 && relation.starts_with("Not") && relation[3] >= 'A' &&
         relation[3] <= 'Z';
}

constexpr bool is_symmetric(std::string_view relation) {
  return relation == "RelatedTo" || relation == "Synonym" || relation == "Antonym" ||
         relation == "SimilarTo" || relation == "DistinctFrom" || relation == "LocatedNear" ||
         relation == "EtymologicallyRelatedTo";
}

}  // namespace detail

/// Reads ConceptNet 5's dump of assertions, holding in memory only the edges that it keeps.
/// Relations lose their "/r/". An edge to a web address is dropped. Throws `ParseError`, or
/// `FileError` if no edge is in the languages asked for.
inline Network read_conceptnet(const Input& input, const ConceptNetOptions& options = {}) {
  if (options.strip_prefix && options.languages.size() != 1) {
    throw InvalidArgument("strip_prefix needs exactly one language, or their words would merge");
  }
  Network network;
  ReadReport counts;
  for (LineReader lines(input); lines.next(); ++counts.records) {
    const detail::DictionaryLine<4> line(lines);  // The assertion's URI, relation, start and end.
    auto relation = line.field(1);
    if (!relation.starts_with("/r/"))
      lines.fail(detail::excerpt(relation) + " is not a relation's URI");
    if (!line.field(2).starts_with("/c/") || !line.field(3).starts_with("/c/")) {
      ++counts.dropped;
      continue;
    }
    const detail::ConceptUri start(line.field(2));
    const detail::ConceptUri end(line.field(3));
    if (!start.is_in(options.languages) || !end.is_in(options.languages)) {
      ++counts.filtered;
      continue;
    }
    relation.remove_prefix(std::string_view("/r/").size());
    const bool negated = options.negate && detail::is_negated(relation);
    const bool has_sense = start.whole != start.without_sense || end.whole != end.without_sense;
    if (negated || (has_sense && options.merge_senses)) ++counts.rewritten;
    if (negated) relation.remove_prefix(std::string_view("Not").size());
    const double weight = (negated ? -1 : 1) * line.number("weight");
    const auto source = start.name(options);
    const auto target = end.name(options);
    network.add(source, relation, target, weight);
    if (options.symmetric && detail::is_symmetric(relation) && source != target) {
      network.add(target, relation, source, weight);
    }
  }
  if (counts.records == 0) throw FileError(input.name() + " holds no edges: it is empty");
  if (network.edge_count() == 0 && counts.filtered > 0) {
    throw FileError(input.name() +
                    ": no edge is in the languages asked for, which are codes such as \"en\"");
  }
  detail::deliver(counts, options.report);
  return network;
}

}  // namespace semspace
