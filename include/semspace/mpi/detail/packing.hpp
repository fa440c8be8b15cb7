#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/label.hpp>
#include <semspace/core/label_index.hpp>

// Labels as bytes that ranks can send, and fingerprints of what they must have in common.

namespace semspace::detail {

/// Each label's length and bytes. Two packs joined end to end are a pack.
template <PortableLabel Label>
std::string pack_labels(const LabelIndex<Label>& labels) {
  std::string pack;
  for (const Label& label : labels) {
    const std::string bytes = LabelTraits<Label>::bytes(label);
    pack.append(word_bytes(std::uint64_t{bytes.size()})).append(bytes);
  }
  return pack;
}

/// Throws `InvalidArgument` if a label is repeated.
template <PortableLabel Label>
LabelIndex<Label> unpack_labels(std::string_view pack) {
  std::vector<Label> labels;
  while (!pack.empty()) {
    const auto size = load_word<std::uint64_t>(pack.data());
    labels.push_back(LabelTraits<Label>::from_bytes(pack.substr(sizeof size, size)));
    pack.remove_prefix(sizeof size + size);
  }
  return LabelIndex<Label>(std::move(labels));
}

template <PortableLabel Label>
std::uint64_t fingerprint(const LabelIndex<Label>& labels) {
  return hash_bytes(pack_labels(labels));
}

inline std::uint64_t fingerprint(std::initializer_list<double> numbers) {
  std::uint64_t hash = 0;
  for (const double x : numbers) hash = combine_hashes(hash, std::bit_cast<std::uint64_t>(x));
  return hash;
}

}  // namespace semspace::detail
