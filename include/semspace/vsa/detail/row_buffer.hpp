#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <utility>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/vsa/detail/words.hpp>

namespace semspace::detail::bits {

/// Keeps the last few small blocks that this thread freed. A trip through the allocator costs
/// several times as much as binding two hypervectors, and every operator returns a new value.
class BlockCache {
 public:
  static Word* take(Index size) {
    for (Block& block : shelf().blocks)
      if (block.size == size) {
        block.size = 0;
        return block.words;
      }
    return allocate(size);
  }

  static void give(Word* words, Index size) noexcept {
    if (shelf().state == State::open && size <= largest_size)
      for (Block& block : shelf().blocks)
        if (block.size == 0) {
          block = {words, size};
          return;
        }
    evict_for({words, size});
  }

 private:
  static constexpr std::align_val_t alignment{line_words * sizeof(Word)};
  static constexpr Index largest_size = 8192;

  enum class State : std::uint8_t { unused, open, closed };
  struct Block {
    Word* words;
    Index size;
  };
  // Trivial, so that it is still usable when static hypervectors are destroyed after the Closer.
  struct Shelf {
    std::array<Block, 8> blocks;
    Index evictions;
    State state;
  };
  struct Closer {
    ~Closer() {
      for (Block& block : shelf().blocks) release(std::exchange(block, {}));
      shelf().state = State::closed;
    }
  };

  static Shelf& shelf() {
    thread_local Shelf instance{};
    return instance;
  }

  [[gnu::noinline]] static Word* allocate(Index size) {
    void* const words = ::operator new(size * sizeof(Word), alignment);
    prefer_huge_pages(words, size * sizeof(Word));
    return static_cast<Word*>(words);
  }

  static void release(Block block) noexcept {
    if (block.size != 0) ::operator delete(block.words, alignment);
  }

  [[gnu::noinline]] static void evict_for(Block block) noexcept {
    Shelf& own = shelf();
    if (own.state != State::closed && block.size <= largest_size) {
      thread_local const Closer closer;
      own.state = State::open;
      std::swap(block, own.blocks[own.evictions++ % std::ssize(own.blocks)]);
    }
    release(block);
  }
};

/// Owns uninitialised words that start on a cache line.
class WordBuffer {
 public:
  WordBuffer() = default;
  explicit WordBuffer(Index size)
      : words_(size == 0 ? nullptr : BlockCache::take(size)), size_(size) {}
  WordBuffer(const WordBuffer&) = delete;
  WordBuffer& operator=(const WordBuffer&) = delete;
  WordBuffer(WordBuffer&& other) noexcept
      : words_(std::exchange(other.words_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  WordBuffer& operator=(WordBuffer&& other) noexcept {
    std::swap(words_, other.words_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~WordBuffer() {
    if (size_ != 0) BlockCache::give(words_, size_);
  }

  [[nodiscard]] Word* data() { return words_; }
  [[nodiscard]] const Word* data() const { return words_; }
  [[nodiscard]] Index size() const { return size_; }

 private:
  Word* words_ = nullptr;
  Index size_ = 0;
};

/// Owns rows. The storage of hypervectors (one row), bundles (a row a binary digit) and
/// codebooks (a row an item). Assigning to it reuses its room.
class RowBuffer {
 public:
  /// `count` uninitialised rows.
  RowBuffer(int dimensions, Index count)
      : words_(count * row_words(dimensions)), count_(count), dimensions_(dimensions) {}
  explicit RowBuffer(Rows rows) : RowBuffer(rows.dimensions, rows.count) {
    std::copy_n(rows.words, count_ * row_words(dimensions_), words_.data());
  }
  RowBuffer(const RowBuffer& other) : RowBuffer(other.rows()) {}
  RowBuffer(RowBuffer&& other) noexcept
      : words_(std::move(other.words_)),
        count_(std::exchange(other.count_, 0)),
        dimensions_(std::exchange(other.dimensions_, 0)) {}
  RowBuffer& operator=(const RowBuffer& other) {
    if (this == &other) return *this;
    const Index size = other.count_ * row_words(other.dimensions_);
    if (size > words_.size()) words_ = WordBuffer(size);
    std::copy_n(other.words_.data(), size, words_.data());
    count_ = other.count_;
    dimensions_ = other.dimensions_;
    return *this;
  }
  RowBuffer& operator=(RowBuffer&& other) noexcept {
    words_ = std::move(other.words_);
    std::swap(count_, other.count_);
    std::swap(dimensions_, other.dimensions_);
    return *this;
  }
  ~RowBuffer() = default;

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Rows rows() const { return {words_.data(), count_, dimensions_}; }
  Word* operator[](Index row) { return words_.data() + row * row_words(dimensions_); }
  const Word* operator[](Index row) const { return rows()[row]; }

  /// Makes room for `count` rows, keeping the present ones.
  void reserve(Index count) {
    const Index size = count * row_words(dimensions_);
    if (size <= words_.size()) return;
    WordBuffer larger(std::max(size, words_.size() + words_.size() / 2));
    std::copy_n(words_.data(), count_ * row_words(dimensions_), larger.data());
    words_ = std::move(larger);
  }

  /// Rows that this adds hold whatever was last written there.
  void resize(Index count) {
    reserve(count);
    count_ = count;
  }

  friend bool operator==(const RowBuffer& a, const RowBuffer& b) {
    return a.dimensions_ == b.dimensions_ && std::equal(a[0], a[a.count_], b[0], b[b.count_]);
  }

 private:
  WordBuffer words_;
  Index count_;
  int dimensions_;
};

}  // namespace semspace::detail::bits
