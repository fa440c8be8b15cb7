#pragma once

#include <cmath>

// Okapi BM25 (Robertson and Zaragoza 2009) with its usual constants. A term's weight in a document
// is `bm25_idf` times `Bm25Saturation`.

namespace semspace::detail {

/// The 1 keeps it positive for a term that most documents hold.
inline double bm25_idf(double documents, double holding) {
  return std::log1p((documents - holding + 0.5) / (holding + 0.5));
}

/// n (k1 + 1) / (n + k1 (1 - b + b length / mean length)) for a term that occurs n times.
class Bm25Saturation {
 public:
  explicit Bm25Saturation(double mean_length) : per_token_(k1 * b / mean_length) {}

  [[nodiscard]] double operator()(double n, double length) const noexcept {
    return n * (k1 + 1) / (n + k1 * (1 - b) + per_token_ * length);
  }

  /// What the result stays below, by far more than rounding for any n that fits an `int`.
  [[nodiscard]] static constexpr double limit() noexcept { return k1 + 1; }

 private:
  static constexpr double k1 = 1.2;
  static constexpr double b = 0.75;

  double per_token_;
};

}  // namespace semspace::detail
