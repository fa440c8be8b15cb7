#pragma once

#include <cstdint>
#include <filesystem>
#include <numeric>
#include <system_error>
#include <utility>
#include <vector>

#include <semspace/core/detail/hash.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/mpi/detail/file_slice.hpp>
#include <semspace/mpi/detail/transfers.hpp>
#include <semspace/mpi/ranks.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/read_corpus.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {
namespace detail {

/// The size of each file, which every rank must see alike.
inline std::vector<std::int64_t> shared_file_sizes(
    mpi::Ranks& ranks, const std::vector<std::filesystem::path>& files) {
  std::vector<std::int64_t> sizes;
  std::uint64_t hash = 0;
  for (const auto& file : files) {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    if (error) throw FileError("cannot share out " + file.string() + ": " + error.message());
    sizes.push_back(static_cast<std::int64_t>(size));
    hash = combine_hashes(hash, size);
  }
  transfer::require_same(ranks, "the sizes of the corpus's files", hash);
  return sizes;
}

}  // namespace detail

namespace mpi {

/// This rank's share of a plain text file, or of the `files_in` a folder: whole lines, and about
/// as many bytes as each other rank's. Every rank must see the same files, and reads only its
/// share.
///
/// Any other `Corpus` can be a share too, such as one of compressed files or of a local disk.
template <Tokenizer Split = WhitespaceTokenizer>
Corpus read_corpus(Ranks& ranks, const std::filesystem::path& path, Split tokenizer = {}) {
  return ranks.together([&] {
    const auto files = detail::is_folder(path) ? files_in(path) : std::vector{path};
    const auto sizes = detail::shared_file_sizes(ranks, files);
    const std::int64_t share = std::reduce(sizes.begin(), sizes.end()) / ranks.size() + 1;

    std::vector<Input> slices;
    std::int64_t bytes = 0;
    std::int64_t offset = share * ranks.rank();  // of the share, from the start of each file
    for (auto size = sizes.begin(); const auto& file : files) {
      const std::int64_t begin = detail::cut_between_lines(file, *size, offset);
      const std::int64_t end = detail::cut_between_lines(file, *size, offset + share);
      if (begin < end) slices.push_back(detail::file_slice(file, begin, end));
      bytes += end - begin;
      offset -= *size++;
    }
    const auto read = [all = std::move(slices)](const PassageSink& sink) {
      for (const Input& slice : all) detail::send_file(slice, sink);
    };
    return Corpus(read, std::move(tokenizer), bytes);
  });
}

}  // namespace mpi
}  // namespace semspace
