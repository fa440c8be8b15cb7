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

template <std::same_as<ProseTokenizer> Prose>
struct SaveTraits<Prose> {
  static std::string name() { return "ProseTokenizer"; }
  static auto parts(const Prose& tokenizer) { return std::tie(tokenizer.strip_accents); }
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
