// `load`. Mutations would never get past the checksums, so these are first put right.

#include <span>

#include <semspace/io/save.hpp>
#include <semspace/network/feature.hpp>

#include "fuzz.hpp"

namespace {

/// Writes the arrays of a saved file again, whatever their checksums say.
std::string with_sound_checksums(std::string_view bytes) {
  constexpr std::size_t header = 24;
  std::ostringstream file;
  ss::ContainerWriter writer(file);
  for (std::size_t at = header; at + 16 <= bytes.size();) {
    const auto array = bytes.substr(at + 16, ss::detail::load_word<std::uint16_t>(&bytes[at]));
    writer.write_array(std::span(array));
    at += 16 + array.size() + 8;
  }
  return file.str();
}

template <class T>
void load_if_named(const std::string& file, bool sized) {
  if (file.find(ss::SaveTraits<T>::name()) != 40) return;
  const T value = ss::load<T>(input_of(file, sized));
  std::stringstream again;
  must_succeed([&] {
    ss::save(again, value);
    ss::load<T>(again);
  });
}

template <class... T>
void load_any(const std::string& file, bool sized) {
  (load_if_named<T>(file, sized), ...);
}

}  // namespace

void fuzz(std::string_view bytes, unsigned choices) {
  const std::string file = choices % 16 == 0 ? std::string(bytes) : with_sound_checksums(bytes);
  load_any<ss::LabelIndex<>, ss::LabelIndex<int>, ss::Vector<>, ss::DenseMatrix<>,
           ss::SparseMatrix<>, ss::SparseMatrix<std::string, ss::Feature, float>,
           ss::Svd<std::string, int>, ss::Network, ss::Embedding<>, ss::Hierarchy<>,
           ss::RelatedPairs<int>, ss::PoincareEmbedding<>, ss::Hypervector, ss::Bundle,
           ss::ItemMemory<>>(file, (choices & 16U) == 0);
}
