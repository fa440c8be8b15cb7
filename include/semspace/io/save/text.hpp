#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/io/save/matrix.hpp>
#include <semspace/io/save/space.hpp>
#include <semspace/text/keyword_index.hpp>
#include <semspace/text/lsa.hpp>
#include <semspace/text/phrases.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/term_weights.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

// An index is saved with its tokenizer, so that it cannot be loaded with one that spells words
// differently. To save an index with a tokenizer of your own, specialise `SaveTraits` for that.

namespace semspace {

// Only declared, because their headers need other libraries.
struct ProseTokenizer;
template <Tokenizer Split>
class StemmingTokenizer;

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

/// It also loads as the default tokenizer what was saved with the former default.
template <>
struct SaveTraits<SimpleTokenizer> {
  static std::string name() { return "SimpleTokenizer"; }
  static std::string former_name() { return SaveTraits<WhitespaceTokenizer>::name(); }

  static void write(ContainerWriter& writer, const SimpleTokenizer& tokenizer) {
    write_part(writer, tokenizer.as_written);
  }

  static SimpleTokenizer read(ContainerReader& reader) {
    return {.as_written = reader.has_former_name() || read_part<bool>(reader)};
  }
};

template <Saveable Split>
struct SaveTraits<StemmingTokenizer<Split>> {
  static std::string name() { return "StemmingTokenizer of " + SaveTraits<Split>::name(); }
  static auto parts(const StemmingTokenizer<Split>& stemmer) {
    return std::tie(stemmer.language(), stemmer.tokenizer(), stemmer.stop_words());
  }
};

template <Saveable Split>
struct SaveTraits<PhraseTokenizer<Split>> {
  static std::string name() { return "PhraseTokenizer of " + SaveTraits<Split>::name(); }
  static auto parts(const PhraseTokenizer<Split>& joiner) {
    return std::tie(joiner.phrases(), joiner.tokenizer());
  }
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

  static void write(ContainerWriter& writer, const TermWeights& weights) {
    write_part(writer, weights.weighting());
    write_part(writer, weights.global());
    if (weights.weighting() == TermWeighting::bm25) write_part(writer, weights.mean_length());
  }

  static TermWeights read(ContainerReader& reader) {
    return read_rest(reader, read_part<TermWeighting>(reader));
  }

  static TermWeights read_rest(ContainerReader& reader, TermWeighting weighting) {
    return {weighting, read_part<Vector<std::string>>(reader),
            weighting == TermWeighting::bm25 ? read_part<double>(reader) : 1};
  }
};

namespace detail {

/// In semspace 0.1 an index began with its weights, so `first` may be their weighting.
inline TermWeights read_weights_after(ContainerReader& reader, int first) {
  if (first == second_layout) return read_part<TermWeights>(reader);
  return SaveTraits<TermWeights>::read_rest(reader, static_cast<TermWeighting>(first));
}

template <class... Part>
void write_parts(ContainerWriter& writer, const Part&... parts) {
  (write_part(writer, parts), ...);
}

}  // namespace detail

template <PortableLabel Label, Saveable Split>
struct SaveTraits<KeywordIndex<Label, Split>> {
  static std::string name() { return kind() + SaveTraits<Split>::name(); }
  static std::string former_name() { return kind() + detail::former_name<Split>(); }

  static void write(ContainerWriter& writer, const KeywordIndex<Label, Split>& index) {
    detail::write_parts(writer, detail::second_layout, index.has_counts());
    if (const KeywordOptions& options = index.options(); index.has_counts()) {
      detail::write_parts(writer, index.counts(), options.min_count, options.max_words,
                          options.stop_words, options.weighting);
    } else {
      detail::write_parts(writer, index.weights(), index.postings());
    }
    write_part(writer, index.tokenizer());
  }

  static KeywordIndex<Label, Split> read(ContainerReader& reader) {
    const int first = detail::read_layout(reader);
    if (first != detail::second_layout || !read_part<bool>(reader)) {
      return {detail::read_weights_after(reader, first),
              read_part<SparseMatrix<std::string, Label>>(reader), read_part<Split>(reader)};
    }
    const auto counts = read_part<SparseMatrix<Label, std::string>>(reader);
    const KeywordOptions options{.min_count = read_part<int>(reader),
                                 .max_words = read_part<int>(reader),
                                 .stop_words = read_part<std::vector<std::string>>(reader),
                                 .weighting = read_part<TermWeighting>(reader)};
    return KeywordIndex<Label, Split>(counts, options, read_part<Split>(reader));
  }

 private:
  static std::string kind() { return detail::saved_name<Label>("KeywordIndex") + " with "; }
};

template <PortableLabel Label, Saveable Split>
struct SaveTraits<LsaIndex<Label, Split>> {
  static std::string name() { return kind() + SaveTraits<Split>::name(); }
  static std::string former_name() { return kind() + detail::former_name<Split>(); }

  static void write(ContainerWriter& writer, const LsaIndex<Label, Split>& index) {
    detail::write_parts(writer, detail::second_layout, index.weights(), index.axes(),
                        index.documents(), index.tokenizer(), index.keywords());
    if (index.keywords()) write_part(writer, index.keyword_weight());
  }

  static LsaIndex<Label, Split> read(ContainerReader& reader) {
    const int first = detail::read_layout(reader);
    LsaIndex<Label, Split> latent{detail::read_weights_after(reader, first),
                                  read_part<DenseMatrix<std::string, Axis, float>>(reader),
                                  read_part<Embedding<Label>>(reader), read_part<Split>(reader)};
    if (first != detail::second_layout) return latent;
    auto keywords = read_part<std::optional<KeywordIndex<Label, Split>>>(reader);
    if (!keywords) return latent;
    return {std::move(latent), *std::move(keywords), read_part<double>(reader)};
  }

 private:
  static std::string kind() { return detail::saved_name<Label>("LsaIndex") + " with "; }
};

}  // namespace semspace
