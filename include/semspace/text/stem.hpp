#pragma once

// Opt-in, because it needs Snowball's libstemmer: link the CMake target semspace::stem.

#include <cstddef>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <libstemmer.h>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/text/simple_tokenizer.hpp>
#include <semspace/text/tokenizer.hpp>
#include <semspace/text/vocabulary.hpp>

namespace semspace {

/// The languages of the libstemmer that is linked, such as "english" and "russian".
inline std::vector<std::string> stemmer_languages() {
  std::vector<std::string> names;
  for (const char** name = sb_stemmer_list(); *name != nullptr; ++name) names.emplace_back(*name);
  return names;
}

namespace detail {

/// A Snowball stemmer. It remembers recent stems, since most tokens of a text are repeats.
class Stemmer {
 public:
  /// Snowball's stemmers have state, so each thread keeps its own.
  static Stemmer& of_this_thread(const std::string& language) {
    thread_local std::map<std::string, Stemmer> stemmers;
    return stemmers.try_emplace(language, language).first->second;
  }

  explicit Stemmer(const std::string& language)
      : snowball_(sb_stemmer_new(language.c_str(), "UTF_8"), sb_stemmer_delete) {
    if (snowball_) return;
    std::string known;
    for (const std::string& name : stemmer_languages()) known.append(" ").append(name);
    throw InvalidArgument("no stemmer for " + excerpt(language) + "; there are:" + known);
  }

  [[nodiscard]] std::string stem(std::string_view word) {
    constexpr std::size_t longest_word = 100;
    constexpr std::size_t most_remembered = 100'000;
    if (const auto known = words_.find(word)) return stems_[*known];
    if (word.size() > longest_word || find_invalid_utf8(word) != std::string_view::npos) {
      return std::string(word);
    }
    const sb_symbol* stem =
        sb_stemmer_stem(snowball_.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                        static_cast<int>(word.size()));
    if (stem == nullptr) throw std::bad_alloc();
    if (stems_.size() == most_remembered) {
      words_ = {};
      stems_.clear();
    }
    stems_.emplace_back(stem, stem + sb_stemmer_length(snowball_.get()));
    words_.add(word);
    return stems_.back();
  }

 private:
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> snowball_;
  LabelIndex<std::string> words_;
  std::vector<std::string> stems_;
};

}  // namespace detail

/// Another tokenizer's tokens, cut to their stems by Snowball, so that "connected" finds
/// "connections". That tokenizer should give UTF-8 in lower case; other encodings pass unchanged.
template <Tokenizer Split = SimpleTokenizer>
class StemmingTokenizer {
 public:
  /// `language` is one of `stemmer_languages()` or its ISO 639 code. Throws `InvalidArgument`,
  /// listing them, if it is not. `stop_words` are dropped before stemming.
  explicit StemmingTokenizer(std::string_view language, Split tokenizer = {},
                             std::vector<std::string> stop_words = {})
      : language_(detail::ascii_lowercase(language)),
        tokenizer_(std::move(tokenizer)),
        stop_words_(std::move(stop_words)),
        stop_tokens_(detail::stop_tokens(stop_words_, tokenizer_)) {
    detail::Stemmer::of_this_thread(language_);
  }

  [[nodiscard]] const std::string& language() const noexcept { return language_; }
  [[nodiscard]] const Split& tokenizer() const noexcept { return tokenizer_; }
  [[nodiscard]] const std::vector<std::string>& stop_words() const noexcept { return stop_words_; }

  /// A copy that also drops these words. Stopping their stems would lose "severe" with "several",
  /// so the calls that take documents pass their `stop_words` here.
  [[nodiscard]] StemmingTokenizer without(std::vector<std::string> words) const {
    words.insert(words.end(), stop_words_.begin(), stop_words_.end());
    return StemmingTokenizer(language_, tokenizer_, std::move(words));
  }

  void operator()(std::string_view line, const TokenSink& emit) const {
    auto& stemmer = detail::Stemmer::of_this_thread(language_);
    tokenizer_(line, [&](std::string_view word) {
      if (!word.empty() && !stop_tokens_.contains(word)) emit(stemmer.stem(word));
    });
  }

 private:
  std::string language_;
  Split tokenizer_;
  std::vector<std::string> stop_words_;
  LabelIndex<std::string> stop_tokens_;
};

}  // namespace semspace
