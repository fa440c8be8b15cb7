#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
#include <semspace/vsa/resonator.hpp>

// Permutations, levels and keys are drawn again from their seeds, which is the same everywhere.
namespace semspace {

template <>
struct SaveTraits<Hypervector> {
  static std::string name() { return "Hypervector"; }

  static auto parts(const Hypervector& v) {
    return std::tuple(v.dimensions(), std::vector(v.words().begin(), v.words().end()));
  }
};

template <>
struct SaveTraits<Bundle> {
  static std::string name() { return "Bundle"; }
  static auto parts(const Bundle& bundle) { return std::tuple(bundle.components()); }
};

template <PortableLabel Label>
struct SaveTraits<ItemMemory<Label>> {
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
struct SaveTraits<Resonator<Label>> {
  static std::string name() { return detail::saved_name<Label>("Resonator"); }
  static auto parts(const Resonator<Label>& r) { return std::tie(r.codebooks()); }
};

template <>
struct SaveTraits<LevelOptions> {
  static auto parts(const LevelOptions& o) {
    return std::tie(o.low, o.high, o.levels, o.circular, o.seed);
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
    const auto fields = SaveTraits<LevelOptions>::parts;
    std::vector<LevelEncoder> channels;
    for (const LevelOptions& range : ranges) {
      // Like channels, such as an image's pixels, share one table of levels again.
      const bool as_before =
          !channels.empty() && fields(channels.back().options()) == fields(range);
      channels.push_back(as_before ? channels.back() : LevelEncoder(dimensions, range));
    }
    return ChannelEncoder(std::move(channels), seed);
  }
};

}  // namespace semspace
