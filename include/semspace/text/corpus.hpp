#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/detail/text_bytes.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {

/// A stretch of one text of a corpus, such as a block of a file. It ends between tokens.
struct Passage {
  std::string_view text;
  std::string_view source{};    ///< What errors call the text.
  std::int64_t first_line = 1;  ///< The line of that text on which the passage begins.
  bool ends_text = true;        ///< If not, the next passage carries on its last line.
};

/// Receives one passage, which need not outlive the call.
using PassageSink = std::function<void(const Passage&)>;

/// Text with one sentence a line, and the way to split it into tokens. It can be read any number
/// of times and is never held in memory by the library. `read_corpus` and `make_corpus` make one.
class Corpus {
 public:
  /// Sends the whole corpus to a sink, the same each time. It runs on the caller's thread.
  using Reader = std::function<void(const PassageSink&)>;

  /// `bytes` is the total that progress reports, or 0 if it is unknown.
  Corpus(Reader reader, AnyTokenizer tokenizer, std::int64_t bytes = 0)
      : reader_(std::move(reader)), tokenizer_(std::move(tokenizer)), bytes_(bytes) {}

  void read(const PassageSink& sink) const { reader_(sink); }
  [[nodiscard]] const AnyTokenizer& tokenizer() const noexcept { return tokenizer_; }
  [[nodiscard]] std::int64_t bytes() const noexcept { return bytes_; }

 private:
  Reader reader_;
  AnyTokenizer tokenizer_;
  std::int64_t bytes_;
};

/// A range of strings, string views or C strings.
template <class Range>
concept TextRange = std::ranges::input_range<Range> &&
                    std::convertible_to<std::ranges::range_reference_t<Range>, std::string_view>;

namespace detail {

/// Small enough to share a corpus evenly among threads, and to stay in their caches.
inline constexpr std::size_t passage_bytes = std::size_t{1} << 16U;

/// Sends one text, cut between words if it is long.
inline void send_text(std::string_view text, std::string_view source, const PassageSink& sink) {
  std::int64_t line = 1;
  while (text.size() > 2 * passage_bytes) {
    const auto rest = text.substr(passage_bytes);
    const auto near = rest.substr(0, passage_bytes);
    std::size_t length = near.find('\n');
    if (length == std::string_view::npos) length = near.find_first_of(" \t");
    if (length == std::string_view::npos) {
      const auto is_gap = [](char c) { return is_white_space(c) || begins_han(c); };
      length = std::ranges::find_if(rest, is_gap) - rest.begin();
    }
    length += passage_bytes;
    const std::string_view head = text.substr(0, length);
    sink({head, source, line, false});
    line += static_cast<std::int64_t>(count_line_ends(head));
    text.remove_prefix(length);
  }
  sink({text, source, line, true});
}

/// Visits the position of each byte that is no part of a UTF-8 character.
template <std::invocable<std::size_t> Visit>
void for_each_invalid_byte(std::string_view text, const Visit& visit) {
  for (std::size_t at = 0;; ++at) {
    const std::size_t valid = find_invalid_utf8(text.substr(at));
    if (valid == std::string_view::npos) return;
    visit(at += valid);
  }
}

template <std::ranges::forward_range Range>
std::shared_ptr<Range> share_range(Range range) {
  auto shared = std::make_shared<Range>(std::move(range));
  // Some views cache their beginning. Once they have, threads can iterate them at the same time.
  [[maybe_unused]] const auto first = std::ranges::begin(*shared);
  return shared;
}

/// Ready-made tokens travel as lines of text, yet may hold any byte. So each is ended by `end`,
/// and the three bytes that have a meaning are written as `escape` and their successor.
struct PackedTokens {
  static constexpr char end = '\x1c';
  static constexpr char escape = '\x1e';

  static void pack(std::string_view token, std::string& line) {
    for (const char c : token) {
      const bool special = c == '\n' || c == end || c == escape;
      if (special) line += escape;
      line += special ? static_cast<char>(c + 1) : c;
    }
    line += end;
  }

  void operator()(std::string_view line, const TokenSink& emit) const {
    const bool escaped = line.find(escape) != std::string_view::npos;
    std::string plain;
    while (!line.empty()) {
      const std::string_view token = take_until(line, end);
      plain.clear();
      for (std::size_t at = 0; escaped && at < token.size(); ++at) {
        const bool pair = token[at] == escape && at + 1 < token.size();
        plain += pair ? static_cast<char>(token[++at] - 1) : token[at];
      }
      emit(escaped ? plain : token);
    }
  }
};

}  // namespace detail

/// A corpus of texts, each of one line or more. The corpus owns `texts`: move a container in, or
/// pass a view such as `std::span` to lend it.
template <std::ranges::forward_range Texts = std::vector<std::string>,
          Tokenizer Split = WhitespaceTokenizer>
  requires TextRange<Texts>
Corpus make_corpus(Texts texts, Split tokenizer = {}) {
  const auto read = [shared = detail::share_range(std::move(texts))](const PassageSink& sink) {
    std::int64_t number = 0;
    for (auto&& text : *shared) detail::send_text(text, "text " + std::to_string(++number), sink);
  };
  return {read, std::move(tokenizer)};
}

/// A corpus of sentences that are already split. Tokens are kept as they are, even with spaces.
template <std::ranges::forward_range Sentences>
  requires TextRange<std::ranges::range_reference_t<Sentences>>
Corpus make_corpus(Sentences sentences) {
  const auto read = [shared = detail::share_range(std::move(sentences))](const PassageSink& sink) {
    std::string line;
    for (auto&& sentence : *shared) {
      for (auto&& token : sentence) {
        detail::PackedTokens::pack(token, line);
        if (line.size() < detail::passage_bytes) continue;
        sink({.text = line, .ends_text = false});
        line.clear();
      }
      sink({.text = line});
      line.clear();
    }
  };
  return {read, detail::PackedTokens{}};
}

/// How many bytes of the corpus are not UTF-8. Reads it once.
inline std::int64_t count_invalid_bytes(const Corpus& corpus) {
  std::int64_t count = 0;
  corpus.read([&](const Passage& passage) {
    detail::for_each_invalid_byte(passage.text, [&](std::size_t /*at*/) { ++count; });
  });
  return count;
}

}  // namespace semspace
