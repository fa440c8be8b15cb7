#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/core/detail/parallel.hpp>
#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label_index.hpp>
#include <semspace/core/progress.hpp>
#include <semspace/core/types.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/tokenizer.hpp>

// One pass over a corpus on all threads. The caller's thread reads a round of text, and each
// thread then tokenizes one stretch of it, so the threads' results join up in the corpus's order.

namespace semspace::detail {

/// In a sequence of words' positions in a vocabulary, these stand for the breaks between them.
inline constexpr int line_break = -1;
inline constexpr int text_break = -2;

/// What one thread does with the tokens that it finds.
template <class T>
concept TokenConsumer = requires(T consumer, std::string_view token) {
  consumer.add_token(token);
  consumer.add_break(line_break);
};

/// Copies of consecutive passages.
class Round {
 public:
  [[nodiscard]] Index memory() const {
    return std::ssize(bytes_) + std::ssize(pieces_) * Index{sizeof(Piece)};
  }

  void add(const Passage& passage) {
    pieces_.push_back({bytes_.size(), passage.text.size(), passage.source.size(),
                       passage.first_line, passage.ends_text});
    bytes_.append(passage.text).append(passage.source) += '\n';  // so that no piece is empty
  }

  /// Gives each consumer the next stretch of the tokens, and empties the round.
  template <TokenConsumer Consumer>
  void share_out(const AnyTokenizer& tokenizer, std::vector<Consumer>& consumers) {
    const int threads = threads_for(std::ssize(bytes_), static_cast<int>(consumers.size()));
    parallel_shares(std::ssize(bytes_), threads, [&](Share share) {
      tokenize({first_piece_from(share.begin), first_piece_from(share.end)}, tokenizer,
               consumers[share.part]);
    });
    bytes_.clear();
    pieces_.clear();
  }

 private:
  struct Piece {
    std::size_t begin;
    std::size_t text_size;
    std::size_t source_size;
    std::int64_t first_line;
    bool ends_text;
  };

  [[nodiscard]] std::vector<Piece>::const_iterator first_piece_from(std::size_t byte) const {
    return std::ranges::lower_bound(pieces_, byte, {}, &Piece::begin);
  }

  template <TokenConsumer Consumer>
  void tokenize(std::span<const Piece> pieces, const AnyTokenizer& tokenizer,
                Consumer& consumer) const {
    const TokenSink emit = [&consumer](std::string_view token) {
      if (!token.empty()) consumer.add_token(token);
    };
    for (const Piece& piece : pieces) {
      std::string_view text(&bytes_[piece.begin], piece.text_size);
      for (std::int64_t number = piece.first_line; !text.empty(); ++number) {
        const std::size_t left = text.size();
        const std::string_view line = take_until(text, '\n');
        try {
          tokenizer(line, emit);
        } catch (const InvalidArgument& error) {
          throw ParseError({&bytes_[piece.begin + piece.text_size], piece.source_size}, number,
                           error.what());
        }
        if (line.size() < left) consumer.add_break(line_break);
      }
      if (piece.ends_text) consumer.add_break(text_break);
    }
  }

  std::string bytes_;
  std::vector<Piece> pieces_;
};

struct ScanOptions {
  std::string_view stage;
  int threads;
  const ProgressCallback& progress;
};

/// Runs one thread for each consumer, and calls `after_round` whenever all of them are idle.
template <TokenConsumer Consumer, std::invocable AfterRound>
void scan(const Corpus& corpus, const ScanOptions& options, std::vector<Consumer>& consumers,
          const AfterRound& after_round) {
  constexpr Index bytes_per_thread = Index{1} << 20U;
  Round round;
  Progress progress{.stage = options.stage, .total = corpus.bytes()};
  const auto finish_round = [&] {
    round.share_out(corpus.tokenizer(), consumers);
    after_round();
    continue_or_throw(options.progress, progress);
  };
  corpus.read([&](const Passage& passage) {
    round.add(passage);
    progress.done += std::ssize(passage.text);
    if (round.memory() >= bytes_per_thread * std::ssize(consumers)) finish_round();
  });
  progress.total = progress.done;
  finish_round();
}

/// Passes the corpus to `take`, in order and a stretch at a time, as positions in `words` and
/// breaks. Other tokens are left out. Returns the number of tokens, counting those too.
template <std::invocable<std::vector<int>&> Take>
std::int64_t scan_positions(const Corpus& corpus, const ScanOptions& options,
                            const LabelIndex<std::string>& words, const Take& take) {
  struct alignas(64) Encoder {  // a cache line to each thread
    const LabelIndex<std::string>* words;
    std::vector<int> positions{};
    std::int64_t tokens = 0;

    void add_break(int kind) { positions.push_back(kind); }
    void add_token(std::string_view token) {
      ++tokens;
      if (const auto found = words->find(token)) positions.push_back(static_cast<int>(*found));
    }
  };
  std::vector<Encoder> encoders(thread_count(options.threads), Encoder{&words});
  scan(corpus, options, encoders, [&] {
    for (Encoder& encoder : encoders) {
      take(encoder.positions);
      encoder.positions.clear();
    }
  });
  std::int64_t tokens = 0;
  for (const Encoder& encoder : encoders) tokens += encoder.tokens;
  return tokens;
}

/// Catches a file that was rewritten between two passes, or a stream that did not start again.
inline void require_same_corpus(std::int64_t tokens_before, std::int64_t tokens_now) {
  if (tokens_before == tokens_now) return;
  throw FileError("the corpus changed between two readings: it had " +
                  std::to_string(tokens_before) + " tokens, then " + std::to_string(tokens_now));
}

}  // namespace semspace::detail
