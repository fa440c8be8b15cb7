#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include <semspace/core/detail/checks.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/detail/accumulator.hpp>
#include <semspace/vsa/detail/streams.hpp>
#include <semspace/vsa/level_encoder.hpp>
#include <semspace/vsa/number_range.hpp>

namespace semspace {

/// Turns several numbers, such as sensor readings or pixels, into one record: the sum over the
/// channels of a random key times the channel's level vector.
class ChannelEncoder {
 public:
  /// Each channel with its own range. Throws `InvalidArgument` if there are none.
  explicit ChannelEncoder(std::vector<LevelEncoder> channels, std::uint64_t seed = 0)
      : channels_(std::move(channels)), seed_(seed) {
    detail::require_at_least("the number of channels", size(), 1);
    Random random = detail::random_for(detail::RandomStream::channel_keys, seed);
    keys_.reserve(channels_.size());
    for (const LevelEncoder& channel : channels_) {
      detail::bits::require_same_dimensions(dimensions(), channel.dimensions());
      keys_.push_back(Hypervector::random(dimensions(), random));
    }
  }

  /// So many channels that share one range and one table of levels.
  ChannelEncoder(int channels, const LevelEncoder& levels, std::uint64_t seed = 0)
      : ChannelEncoder(repeat(levels, channels), seed) {}

  [[nodiscard]] int dimensions() const {
    if (channels_.empty()) detail::bits::throw_moved_from();
    return channels_.front().dimensions();
  }

  [[nodiscard]] Index size() const noexcept { return std::ssize(channels_); }
  [[nodiscard]] const std::vector<LevelEncoder>& channels() const noexcept { return channels_; }
  [[nodiscard]] std::uint64_t seed() const noexcept { return seed_; }

  /// Throws `InvalidArgument` unless there is one value with a level for each channel.
  template <NumberRange Values = std::initializer_list<double>>
  [[nodiscard]] Bundle encode(const Values& values) const {
    Bundle code = detail::empty_code(dimensions());
    encode_into(code, values);
    return code;
  }

  /// `out = encode(values)`, which allocates nothing if `out` was made by `Bundle(dimensions)`.
  template <NumberRange Values = std::initializer_list<double>>
  void encode_into(Bundle& out, const Values& values) const {
    detail::bits::require_same_dimensions(dimensions(), out.dimensions());
    detail::require_count("values", std::ssize(values), size());
    out.clear();
    detail::bits::Accumulator accumulator(storage_of(out), 2);
    for (Index c = 0; const auto& value : values) {
      const Index level = channels_[c].level(static_cast<double>(value));
      accumulator.add_product(storage_of(keys_[c])[0], storage_of(channels_[c])[level]);
      ++c;
    }
    accumulator.flush();
  }

  /// An estimate of each channel's value. Neighbouring levels differ in few components, so it reads
  /// each channel again with the others' estimates taken out, until nothing changes.
  [[nodiscard]] std::vector<double> decode(const Bundle& code) const {
    constexpr int max_sweeps = 30;
    std::vector<double> values(channels_.size());
    for (Index c = 0; c < size(); ++c) values[c] = channels_[c].decode(code * keys_[c]);
    Bundle residual = code - encode(values);
    for (int sweep = 0; sweep < max_sweeps && !residual.is_zero(); ++sweep) {
      const std::vector<double> before = values;
      for (Index c = 0; c < size(); ++c) {
        residual += keys_[c] * channels_[c].encode(values[c]);
        values[c] = channels_[c].decode(residual * keys_[c]);
        residual -= keys_[c] * channels_[c].encode(values[c]);
      }
      if (values == before) break;
    }
    return values;
  }

 private:
  static std::vector<LevelEncoder> repeat(const LevelEncoder& levels, int channels) {
    detail::require_at_least("the number of channels", channels, 1);
    return {static_cast<std::size_t>(channels), levels};
  }

  std::vector<LevelEncoder> channels_;
  std::uint64_t seed_;
  std::vector<Hypervector> keys_;
};

}  // namespace semspace
