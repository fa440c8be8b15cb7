#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/matrix/detail/sparse_accumulator.hpp>
#include <semspace/matrix/sparse_matrix.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/count_rows.hpp>
#include <semspace/text/detail/scan.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {
namespace detail {

/// Takes apart whatever a structured binding can: a pair, a tuple or a struct of two members.
inline constexpr auto document_parts = [](const auto& document) {
  const auto& [label, text] = document;
  return std::tie(label, text);
};

template <std::size_t Part, class Range>
using DocumentPart = std::decay_t<std::tuple_element_t<
    Part, decltype(document_parts(std::declval<std::ranges::range_reference_t<Range>>()))>>;

}  // namespace detail

/// The label type of a range of documents. Views and C strings become strings.
template <class Range>
using DocumentLabel =
    std::conditional_t<std::convertible_to<detail::DocumentPart<0, Range>, std::string_view>,
                       std::string, detail::DocumentPart<0, Range>>;

/// A range of (label, text), such as a map, or a vector of pairs or of structs with two members.
template <class Range>
concept DocumentRange =
    std::ranges::input_range<Range> && !TextRange<Range> && LabelType<DocumentLabel<Range>> &&
    std::convertible_to<detail::DocumentPart<1, Range>, std::string_view>;

namespace detail {

/// Lends `documents` to a corpus, whose first reading fills `labels`.
template <std::ranges::forward_range Documents, LabelType Label>
Corpus corpus_of_documents(Documents& documents, LabelIndex<Label>& labels,
                           const AnyTokenizer& tokenizer) {
  const auto read = [&documents, &labels](const PassageSink& sink) {
    const bool first_reading = labels.empty();
    std::string name;
    for (Index row = 0; auto&& [given, text] : documents) {
      const Label label(given);
      name.assign("document \"").append(label_text(label)) += '"';
      if (first_reading && labels.add(label) != row++) throw InvalidArgument(name + " is repeated");
      send_text(text, name, sink);
    }
  };
  return {read, tokenizer};
}

/// A row for each text of the corpus.
template <Real Count>
SparseValues<Count> count_texts(const Corpus& corpus, const Vocabulary& vocabulary,
                                const VocabularyOptions& options) {
  SparseAccumulator counts(vocabulary.size());
  std::vector<int> cols;
  std::vector<double> values;
  std::vector<int> sizes;
  const auto count = [&](const std::vector<int>& words) {
    for (const int word : words) {
      if (word >= 0) counts.add(word, 1);
      if (word != text_break) continue;
      sizes.push_back(0);
      counts.take([&](int col, double sum) {
        cols.push_back(col);
        values.push_back(sum);
        ++sizes.back();
      });
      require_counts_fit(std::ssize(cols));
    }
  };
  require_same_corpus(vocabulary.corpus_tokens(),
                      scan_positions(corpus, {"counting", options.threads, options.progress},
                                     vocabulary.words(), count));
  auto result = uninitialized_rows<Count>(sizes, vocabulary.size());
  std::ranges::copy(cols, result.innerIndexPtr());
  std::ranges::copy(values, result.valuePtr());
  return result;
}

/// Moves the stop words into a tokenizer that can drop them itself, as a stemmer must.
template <Tokenizer Split>
// NOLINTNEXTLINE(performance-unnecessary-value-param): one branch moves it
Split taking_stop_words(Split tokenizer, std::vector<std::string>& stop_words) {
  if constexpr (requires { tokenizer.without(stop_words); }) {
    return tokenizer.without(std::exchange(stop_words, {}));
  } else {
    return tokenizer;
  }
}

/// The vocabulary's share of an index's options, checked, but without `min_count` and `max_words`.
template <class Options>
VocabularyOptions keeping_rare_words(const Options& options) {
  check_options(vocabulary_options(options));
  return {
      .stop_words = options.stop_words, .threads = options.threads, .progress = options.progress};
}

template <LabelType Label>
void require_new_document(const LabelIndex<Label>& labels, LabelView<Label> label) {
  if (!labels.contains(label)) return;
  throw InvalidArgument("document \"" + label_text(Label(label)) +
                        "\" is already indexed; assign replaces it");
}

/// The counts, and the vocabulary that labels their columns.
template <DocumentRange Documents, Tokenizer Split>
auto count_documents(Documents& documents, VocabularyOptions options, const Split& tokenizer) {
  using Label = DocumentLabel<Documents>;
  if constexpr (std::ranges::forward_range<Documents>) {
    LabelIndex<Label> labels;
    const Corpus corpus =
        corpus_of_documents(documents, labels, taking_stop_words(tokenizer, options.stop_words));
    Vocabulary vocabulary = build_vocabulary(corpus, options);
    SparseMatrix<Label, std::string> counts(labels, vocabulary.words(),
                                            count_texts<double>(corpus, vocabulary, options));
    return std::pair(std::move(counts), std::move(vocabulary));
  } else {
    std::vector<std::pair<Label, std::string>> held;
    for (auto&& [label, text] : documents) held.emplace_back(Label(label), std::string_view(text));
    return count_documents(held, std::move(options), tokenizer);
  }
}

}  // namespace detail

/// How often each word (the column) occurs in each whole document (the row). Rows are in the order
/// of `documents`, columns in that of `build_vocabulary`.
///
/// The range is read twice; one that cannot be is first copied into memory. Throws
/// `InvalidArgument` if a label is repeated.
template <DocumentRange Documents, Tokenizer Split = SimpleTokenizer>
SparseMatrix<DocumentLabel<Documents>, std::string> document_counts(
    // NOLINTNEXTLINE(cppcoreguidelines-missing-std-forward): some views are not const ranges
    Documents&& documents, const VocabularyOptions& options = {}, const Split& tokenizer = {}) {
  return detail::count_documents(documents, options, tokenizer).first;
}

/// The text of each of the `files_in` a folder, labelled by its path within the folder. A file that
/// cannot be read as text, such as a picture, throws `FileError`, or is passed over if there is an
/// `on_skip` to take that error.
inline std::vector<std::pair<std::string, std::string>> read_documents(
    const std::filesystem::path& folder,
    const std::function<void(const FileError&)>& on_skip = {}) {
  std::vector<std::pair<std::string, std::string>> documents;
  for (const auto& file : files_in(folder)) {
    try {
      std::string text;
      detail::send_file(file, [&](const Passage& passage) { text += passage.text; });
      documents.emplace_back(file.lexically_relative(folder).generic_string(), std::move(text));
    } catch (const FileError& error) {
      if (!on_skip) throw;
      on_skip(error);
    }
  }
  return documents;
}

}  // namespace semspace
