#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/strings.hpp>

namespace semspace {
namespace detail {

/// Space, tab, line feed, vertical tab, form feed or carriage return, in any locale.
constexpr bool is_white_space(char c) noexcept { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace detail

/// Receives one token, which need not outlive the call. Empty tokens are ignored.
using TokenSink = std::function<void(std::string_view)>;

/// `tokenizer(line, emit)` calls `emit(token)` for each token of `line`, in order.
///
/// It is called from several threads at once. It never sees a line end, and a line longer than
/// 64 kB may come in pieces that are cut at blanks. If it throws `InvalidArgument`, a corpus
/// reports that as a `ParseError` with the file and the line.
template <class T>
concept Tokenizer =
    std::copy_constructible<T> && std::invocable<const T&, std::string_view, const TokenSink&>;

/// Holds any `Tokenizer`.
using AnyTokenizer = std::function<void(std::string_view, const TokenSink&)>;

/// Splits on ASCII white space and changes nothing, so it suits any encoding and text that is
/// already tokenized. For raw text, see `SimpleTokenizer` and `ProseTokenizer`.
struct WhitespaceTokenizer {
  void operator()(std::string_view line, const TokenSink& emit) const {
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = ++end) {
      while (end < line.size() && !detail::is_white_space(line[end])) ++end;
      if (end > begin) emit(line.substr(begin, end - begin));
    }
  }
};

/// The tokens that a corpus would find in `text`, which may have several lines.
template <Tokenizer Split = WhitespaceTokenizer>
std::vector<std::string> tokenize(std::string_view text, const Split& tokenizer = {}) {
  std::vector<std::string> tokens;
  tokens.reserve(std::min<std::size_t>(text.size() / 4, 256));
  const TokenSink keep = [&](std::string_view token) {
    if (!token.empty()) tokens.emplace_back(token);
  };
  while (!text.empty()) tokenizer(detail::take_until(text, '\n'), keep);
  return tokens;
}

}  // namespace semspace
