#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <semspace/core/detail/huge_pages.hpp>
#include <semspace/io/save/core.hpp>
#include <semspace/vsa/bundle.hpp>
#include <semspace/vsa/channel_encoder.hpp>
#include <semspace/vsa/classifier.hpp>
#include <semspace/vsa/hypervector.hpp>
#include <semspace/vsa/item_memory.hpp>
#include <semspace/vsa/level_encoder.hpp>
#include <semspace/vsa/ngram_encoder.hpp>
#include <semspace/vsa/projection_encoder.hpp>
#include <semspace/vsa/resonator.hpp>
#include <semspace/vsa/table_classifier.hpp>

// Permutations, levels, keys and projections are drawn again from their seeds, which is the same
// everywhere.
namespace semspace {
namespace detail {

/// What has been moved from could be written, but not read back.
struct SavedWithDimensions {
  static void check(const auto& value) {
    if (value.dimensions() == 0) bits::throw_moved_from();
  }
};

}  // namespace detail

template <>
struct SaveTraits<Hypervector> : detail::SavedWithDimensions {
  static std::string name() { return "Hypervector"; }

  static auto parts(const Hypervector& v) {
    return std::tuple(v.dimensions(), std::vector(v.words().begin(), v.words().end()));
  }
};

template <>
struct SaveTraits<Bundle> : detail::SavedWithDimensions {
  static std::string name() { return "Bundle"; }
  static auto parts(const Bundle& bundle) { return std::tuple(bundle.components()); }
};

template <PortableLabel Label>
struct SaveTraits<ItemMemory<Label>> : detail::SavedWithDimensions {
  static std::string name() { return detail::saved_name<Label>("ItemMemory"); }

  static auto parts(const ItemMemory<Label>& memory) {
    const Index width = detail::bits::used_words(memory.dimensions());
    detail::BulkVector<std::uint64_t> words(static_cast<std::size_t>(memory.size() * width));
    for (Index item = 0; item < memory.size(); ++item) {
      std::copy_n(storage_of(memory)[item], width, &words[item * width]);
    }
    return std::tuple(memory.dimensions(), memory.seed(), memory.labels(), std::move(words));
  }
};

template <PortableLabel Label>
struct SaveTraits<Classifier<Label>> {
  static std::string name() { return detail::saved_name<Label>("Classifier"); }

  static auto parts(const Classifier<Label>& c) {
    return std::tuple(c.dimensions(), c.labels(), c.prototypes());
  }
};

template <PortableLabel Label>
struct SaveTraits<NgramEncoder<Label>> {
  static std::string name() { return detail::saved_name<Label>("NgramEncoder"); }
  static auto parts(const NgramEncoder<Label>& e) { return std::tuple(e.symbols(), e.n()); }
};

template <PortableLabel Label>
struct SaveTraits<Resonator<Label>> : detail::SavedWithDimensions {
  static std::string name() { return detail::saved_name<Label>("Resonator"); }
  static auto parts(const Resonator<Label>& r) { return std::tie(r.codebooks()); }
};

/// An end that was not given is saved as NaN, which no range can have.
template <>
struct SaveTraits<LevelOptions> {
  static auto parts(const LevelOptions& o) {
    constexpr double not_given = std::numeric_limits<double>::quiet_NaN();
    return std::tuple(o.low.value_or(not_given), o.high.value_or(not_given), o.levels, o.circular,
                      o.seed);
  }

  static LevelOptions from_parts(double low, double high, int levels, bool circular,
                                 std::uint64_t seed) {
    const auto given = [](double end) {
      return std::isnan(end) ? std::nullopt : std::optional(end);
    };
    return {given(low), given(high), levels, circular, seed};
  }
};

template <>
struct SaveTraits<LevelEncoder> {
  static std::string name() { return "LevelEncoder"; }
  static auto parts(const LevelEncoder& e) { return std::tuple(e.dimensions(), e.options()); }
};

template <>
struct SaveTraits<ChannelEncoder> {
  static std::string name() { return "ChannelEncoder"; }

  static auto parts(const ChannelEncoder& encoder) {
    std::vector<LevelOptions> ranges;
    for (const LevelEncoder& channel : encoder.channels()) ranges.push_back(channel.options());
    return std::tuple(encoder.dimensions(), std::move(ranges), encoder.seed());
  }

  static ChannelEncoder from_parts(int dimensions, const std::vector<LevelOptions>& ranges,
                                   std::uint64_t seed) {
    std::vector<LevelEncoder> channels;
    for (const LevelOptions& range : ranges) {
      // Like channels, such as an image's pixels, share one table of levels again.
      const bool as_before = !channels.empty() && channels.back().options() == range;
      channels.push_back(as_before ? channels.back() : LevelEncoder(dimensions, range));
    }
    return ChannelEncoder(std::move(channels), seed);
  }
};

template <>
struct SaveTraits<ProjectionEncoder> {
  static std::string name() { return "ProjectionEncoder"; }

  static auto parts(const ProjectionEncoder& e) {
    return std::tuple(e.dimensions(), e.inputs(), e.options().width, e.options().seed);
  }

  static ProjectionEncoder from_parts(int dimensions, int inputs, double width,
                                      std::uint64_t seed) {
    return {dimensions, inputs, {.width = width, .seed = seed}};
  }
};

template <>
struct SaveTraits<detail::ColumnScaler> {
  static auto parts(const detail::ColumnScaler& s) {
    return std::tie(s.half_medians, s.half_deviations, s.weights);
  }
};

template <>
struct SaveTraits<detail::Exemplars> {
  static auto parts(const detail::Exemplars& e) { return std::tie(e.radius, e.values, e.classes); }
};

template <PortableLabel Label>
struct SaveTraits<TableClassifier<Label>> : detail::SavedWithDimensions {
  static std::string name() { return detail::saved_name<Label>("TableClassifier"); }

  static auto parts(const TableClassifier<Label>& c) {
    return std::tie(c.scaler_, c.encoder_, c.classifier_, c.exemplars_, c.epochs_, c.rehearsed_);
  }
};

}  // namespace semspace
