#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/hierarchy/hierarchy.hpp>
#include <semspace/hierarchy/related_pairs.hpp>
#include <semspace/io/detail/blame.hpp>
#include <semspace/io/limits.hpp>
#include <semspace/io/read_report.hpp>

namespace semspace {

/// The terms of an OBO file.
struct Ontology {
  /// Labelled by id, such as "HP:0001507".
  Hierarchy<std::string> hierarchy;
  /// In the order of the hierarchy's labels. A term without a name has its id.
  std::vector<std::string> names;

  /// Throws `UnknownLabel`.
  [[nodiscard]] const std::string& name(std::string_view id) const {
    return names[hierarchy.labels().position(id)];
  }
};

struct OboOptions {
  ReadReport* report = nullptr;
};

namespace detail {

inline bool starts_obo(std::string_view text) {
  for (int lines = 0; lines < 100 && !text.empty(); ++lines) {
    const auto line = trim(take_until(text, '\n'));
    if (line == "[Term]" || (lines == 0 && line.starts_with("format-version:"))) return true;
  }
  return false;
}

/// A tag's value, unescaped, without the {modifiers} and the ! comment that may follow it.
inline std::string obo_value(std::string_view text) {
  std::string value;
  std::size_t modifiers = std::string::npos;
  for (std::size_t i = 0; i < text.size() && text[i] != '!'; ++i) {
    if (text[i] == '{' && value.ends_with(' ')) modifiers = value.size();
    const bool is_escaped = text[i] == '\\' && i + 1 < text.size();
    const char c = text[is_escaped ? ++i : i];
    value += is_escaped && (c == 'n' || c == 't' || c == 'W') ? ' ' : c;
  }
  if (trim(value).ends_with('}') && value.find('=', modifiers) < value.size())
    value.resize(modifiers);
  return std::string(trim(value));
}

struct OboTerm {
  std::string id{};
  std::string name{};
  std::vector<std::string> parents{};
  bool is_obsolete = false;
  std::size_t line = 0;
};

/// The [Term] stanzas. Others, such as [Typedef], have `is_a` tags too.
inline std::vector<OboTerm> read_obo_stanzas(LineReader& lines) {
  std::vector<OboTerm> terms;
  for (bool in_term = false; lines.next();) {
    auto line = trim(lines.line());
    if (line.starts_with('[')) {
      in_term = line.starts_with("[Term]");
      if (in_term) terms.push_back({.line = lines.line_number()});
      continue;
    }
    if (!in_term || line.starts_with('!')) continue;
    if (line.find(':') == std::string_view::npos)
      lines.fail("expected \"tag: value\", found " + excerpt(line));
    const auto tag = trim(take_until(line, ':'));
    if (tag != "id" && tag != "name" && tag != "is_a" && tag != "is_obsolete") continue;
    std::string value = obo_value(line);
    check_limit(lines.name(), lines.line_number(), "bytes in a label", value.size(),
                max_label_bytes);
    OboTerm& term = terms.back();
    if (tag == "name") {
      term.name = std::move(value);
    } else if (value.empty() || (tag == "id" && !term.id.empty())) {
      lines.fail(value.empty() ? "the tag has no value" : "a second id: is a [Term] line missing?");
    } else if (tag == "is_a") {
      term.parents.push_back(std::move(value));
    } else if (tag == "id") {
      term.id = std::move(value);
    } else {
      term.is_obsolete = value == "true";
    }
  }
  if (terms.empty()) throw FileError(lines.name() + " holds no [Term]");
  return terms;
}

struct OboGraph {
  RelatedPairs<std::string> is_a;
  std::vector<std::string> names;
};

inline OboGraph read_obo_terms(LineReader lines, ReadReport* report) {
  const std::vector<OboTerm> terms = read_obo_stanzas(lines);
  ReadReport counts{.records = terms.size()};
  LabelIndex<std::string> obsolete;
  for (const OboTerm& term : terms) {
    if (term.id.empty()) throw ParseError(lines.name(), term.line, "the term has no id");
    if (term.is_obsolete) obsolete.add(term.id);
  }
  LabelIndex<std::string> ids;
  std::vector<std::string> names;
  const auto node_of = [&](const std::string& id) {
    const Index node = ids.add(id);
    if (node == std::ssize(names)) names.push_back(id);
    return static_cast<Node>(node);
  };
  std::vector<Arc> arcs;
  for (const OboTerm& term : terms) {
    if (obsolete.contains(term.id)) {
      ++counts.dropped;
      continue;
    }
    const Node node = node_of(term.id);
    if (!term.name.empty()) names[node] = term.name;
    for (const std::string& parent : term.parents) {
      if (!obsolete.contains(parent)) arcs.push_back({node, node_of(parent)});
    }
  }
  deliver(counts, report);
  return {{std::move(ids), std::move(arcs)}, std::move(names)};
}

}  // namespace detail

/// Reads an ontology in the OBO format, such as the Gene Ontology or HPO: its terms under their
/// `is_a` edges. Obsolete terms are dropped, and other relations such as `part_of` are not read.
/// Throws `ParseError`, or a `FileError` that lists a cycle.
inline Ontology read_obo(const Input& input, const OboOptions& options = {}) {
  auto graph = detail::read_obo_terms(LineReader(input), options.report);
  return {detail::blaming(input, [&] { return Hierarchy<std::string>(graph.is_a); }),
          std::move(graph.names)};
}

}  // namespace semspace
