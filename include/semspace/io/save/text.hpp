#pragma once

#include <concepts>
#include <string>
#include <tuple>

#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

// An index is saved with its tokenizer, so that it cannot be loaded with one that spells words
// differently. To save an index with a tokenizer of your own, specialise `SaveTraits` for that.

namespace semspace {

struct ProseTokenizer;  // only declared, because its header needs utf8proc

namespace detail {

/// Begins the layouts that changed after semspace 0.1, whose own begin with 0 or 1.
inline constexpr int second_layout = 2;

inline int read_layout(ContainerReader& reader) {
  const int first = read_part<int>(reader);
  if (first < 0 || first > second_layout) throw InvalidArgument("a newer release wrote its layout");
  return first;
}

}  // namespace detail

template <std::same_as<ProseTokenizer> Prose>
struct SaveTraits<Prose> {
  static std::string name() { return "ProseTokenizer"; }

  static void write(ContainerWriter& writer, const Prose& prose) {
    write_part(writer, detail::second_layout);
    for (const bool flag : {prose.strip_accents, prose.skip_invalid, prose.first_edition}) {
      write_part(writer, flag);
    }
  }

  static Prose read(ContainerReader& reader) {
    const int first = detail::read_layout(reader);
    if (first != detail::second_layout) return {.strip_accents = first == 1, .first_edition = true};
    return {read_part<bool>(reader), read_part<bool>(reader), read_part<bool>(reader)};
  }
};

template <>
struct SaveTraits<WhitespaceTokenizer> {
  static std::string name() { return "WhitespaceTokenizer"; }
  static auto parts(const WhitespaceTokenizer& /*tokenizer*/) { return std::tuple(); }
};

template <>
struct SaveTraits<Vocabulary> {
  static std::string name() { return "Vocabulary"; }
  static auto parts(const Vocabulary& v) {
    return std::tuple(v.words(), v.counts(), v.corpus_tokens());
  }
};

template <>
struct SaveTraits<TermWeights> {
  static std::string name() { return "TermWeights"; }
  static auto parts(const TermWeights& w) { return std::tuple(w.weighting(), w.global()); }
};

template <PortableLabel Label, Saveable Split>
struct SaveTraits<KeywordIndex<Label, Split>> {
  static std::string name() {
    return detail::saved_name<Label>("KeywordIndex") + " with " + SaveTraits<Split>::name();
  }
  static auto parts(const KeywordIndex<Label, Split>& index) {
    return std::tie(index.weights(), index.postings(), index.tokenizer());
  }
};

template <PortableLabel Label, Saveable Split>
struct SaveTraits<LsaIndex<Label, Split>> {
  static std::string name() {
    return detail::saved_name<Label>("LsaIndex") + " with " + SaveTraits<Split>::name();
  }
  static auto parts(const LsaIndex<Label, Split>& index) {
    return std::tie(index.weights(), index.axes(), index.documents(), index.tokenizer());
  }
};

}  // namespace semspace
