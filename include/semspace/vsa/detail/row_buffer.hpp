#pragma once

#include <algorithm>
#include <utility>

#include <semspace/kernels/aligned_buffer.hpp>
#include <semspace/kernels/bit_rows.hpp>
#include <semspace/vsa/detail/dimensions.hpp>

namespace semspace::detail::bits {

/// Owns rows. The storage of hypervectors (one row), bundles (a row a binary digit) and
/// codebooks (a row an item). Assigning to it reuses its memory, and moving from it leaves no
/// rows and no dimensions.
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
    if (size > std::ssize(words_)) words_ = AlignedBuffer<Word>(size);
    std::copy_n(other.words_.data(), size, words_.data());
    count_ = other.count_;
    dimensions_ = other.dimensions_;
    return *this;
  }
  RowBuffer& operator=(RowBuffer&& other) noexcept {
    words_ = std::exchange(other.words_, {});
    count_ = std::exchange(other.count_, 0);
    dimensions_ = std::exchange(other.dimensions_, 0);
    return *this;
  }
  ~RowBuffer() = default;

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Rows rows() const { return {words_.data(), count_, dimensions_}; }
  Word* operator[](Index row) { return words_.data() + row * row_words(dimensions_); }
  const Word* operator[](Index row) const { return rows()[row]; }

  /// Allocates `count` rows, keeping the present ones.
  void reserve(Index count) {
    const Index size = count * row_words(dimensions_);
    if (size <= std::ssize(words_)) return;
    AlignedBuffer<Word> larger(std::max(size, std::ssize(words_) + std::ssize(words_) / 2));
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
  AlignedBuffer<Word> words_;
  Index count_;
  int dimensions_;
};

}  // namespace semspace::detail::bits
