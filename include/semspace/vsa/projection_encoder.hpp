#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <numbers>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/vsa/detail/random_projection.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/hypervector.hpp>
#include <semspace/vsa/number_range.hpp>

namespace semspace {

struct ProjectionEncoderOptions {
  /// The distance at which the cosine has fallen to about a half.
  double width = 1;
  std::uint64_t seed = 0;
};

/// Turns real vectors into hypervectors whose cosine falls with their Euclidean distance d:
/// sign(cos(W x / width + b)), with W a random projection and b random phases.
///
/// The cosine is about 1 - d / (2 width) up to one width, 0.11 at two and 0.01 at three. Encoding
/// costs O(D log(inputs)). Copies share the projection.
class ProjectionEncoder {
 public:
  /// Further from the origin, floats no longer tell near vectors apart.
  static constexpr double max_widths = 1e5;

  /// For vectors of `inputs` numbers. Throws `InvalidArgument` unless that and the width are
  /// positive.
  ProjectionEncoder(int dimensions, int inputs, const ProjectionEncoderOptions& options = {})
      : inputs_(inputs), options_(options) {
    detail::require_at_least("the number of inputs", inputs, 1);
    detail::require_positive("width", options.width);
    auto tables = std::make_shared<Tables>(Tables{{inputs, dimensions, options.seed}, {}});
    tables->phases.resize(64 * detail::bits::used_words(dimensions));
    Random random = detail::random_for(detail::RandomStream::phases, options.seed);
    for (float& phase : tables->phases) phase = static_cast<float>(random.uniform());
    tables_ = std::move(tables);
  }

  [[nodiscard]] int dimensions() const { return tables().projection.dimensions(); }
  [[nodiscard]] int inputs() const noexcept { return inputs_; }
  [[nodiscard]] const ProjectionEncoderOptions& options() const noexcept { return options_; }

  /// Throws `InvalidArgument` unless there are `inputs()` values, each within `max_widths` of 0.
  template <NumberRange Values = std::initializer_list<double>>
  [[nodiscard]] Hypervector encode(const Values& values) const {
    detail::require_count("values", std::ssize(values), inputs_);
    std::vector<float> turns(inputs_);
    for (Index i = 0; const auto value : values) {
      const double widths = static_cast<double>(value) / options_.width;
      if (!(std::abs(widths) <= max_widths)) throw_out_of_range(i, static_cast<double>(value));
      turns[i++] = static_cast<float>(widths * (std::numbers::inv_pi / 2));
    }
    return tables().projection.signs_of(turns, tables().phases.data());
  }

 private:
  struct Tables {
    detail::RandomProjection projection;
    std::vector<float> phases;  // In turns.
  };

  [[nodiscard]] const Tables& tables() const {
    if (!tables_) detail::bits::throw_moved_from();
    return *tables_;
  }

  [[noreturn]] static void throw_out_of_range(Index position, double value) {
    throw InvalidArgument("value " + detail::number_text(position) + " is " +
                          detail::number_text(value) + ", which is not within " +
                          detail::number_text(static_cast<Index>(max_widths)) + " widths of 0" +
                          (std::isfinite(value) ? "; subtract the mean, or raise the width" : ""));
  }

  int inputs_;
  ProjectionEncoderOptions options_;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace semspace
