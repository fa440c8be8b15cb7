#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include <semspace/core/byte_reader.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/text/corpus.hpp>
#include <semspace/text/detail/spool.hpp>
#include <semspace/text/tokenizer.hpp>

namespace semspace {
namespace detail {

/// Appends the files below `folder`, and the links to folders. `seen` holds folders' real paths.
inline void list_folder(const std::filesystem::path& folder, std::set<std::filesystem::path>& seen,
                        std::vector<std::filesystem::path>& files,
                        std::set<std::filesystem::path>& links) {
  if (!seen.insert(canonical(folder)).second) return;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    if (entry.is_regular_file()) {
      files.push_back(entry.path());
    } else if (entry.is_directory() && entry.is_symlink()) {
      links.insert(entry.path());
    } else if (entry.is_directory()) {
      list_folder(entry.path(), seen, files, links);
    }
  }
}

}  // namespace detail

/// The files in `folder` and below it, sorted by path. Files and folders whose names begin with a
/// dot are left out. Links are followed, except upwards or to a folder that is listed already.
/// Throws `FileError` if a folder cannot be listed or there is no file.
inline std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  try {
    std::set<fs::path> seen;
    for (fs::path above = canonical(folder); above.has_relative_path();) {
      seen.insert(above = above.parent_path());
    }
    // Links come last, so that a folder is listed under its own name where it has one.
    for (std::set<fs::path> links{folder}; !links.empty();) {
      detail::list_folder(links.extract(links.begin()).value(), seen, files, links);
    }
  } catch (const fs::filesystem_error& error) {
    const fs::path& culprit = error.path1().empty() ? folder : error.path1();
    throw FileError("cannot list " + culprit.string() + ": " + error.code().message());
  }
  if (files.empty()) throw FileError("the folder " + folder.string() + " holds no files");
  std::ranges::sort(files);
  return files;
}

namespace detail {

/// The encoding is the tokenizer's concern, and a line may have any length.
inline void send_file(const Input& input, const PassageSink& sink) {
  LineReader lines(
      input, {.require_utf8 = false, .split_long_lines = true, .block_bytes = 2 * passage_bytes});
  for (auto block = lines.next_block(); !block.text.empty(); block = lines.next_block()) {
    sink({block.text, lines.name(), static_cast<std::int64_t>(block.first_line), false});
  }
  sink({});
}

/// Nothing if only reading it all would tell.
inline std::optional<std::uint64_t> size_of(const Input& input) {
  ByteReader bytes(input);
  if (const auto size = bytes.remaining()) return size;
  return bytes.peek(1).empty() ? std::optional<std::uint64_t>(0) : std::nullopt;
}

inline bool is_folder(const std::filesystem::path& path) {
  std::error_code left_to_open;
  return std::filesystem::is_directory(path, left_to_open);
}

}  // namespace detail

/// A corpus of several inputs, read in this order, with one sentence a line.
///
/// An input that can be read only once, such as a pipe or a stream, is copied to a temporary file
/// now. The others are read whenever the corpus is, and must not change meanwhile. Throws
/// `FileError` if one cannot be opened.
template <Tokenizer Split = WhitespaceTokenizer>
Corpus read_corpus(std::vector<Input> inputs, Split tokenizer = {}) {
  std::int64_t bytes = 0;
  bool sizes_known = true;
  for (Input& input : inputs) {
    const auto size = input.can_reopen() ? detail::size_of(input) : detail::spool(input);
    bytes += static_cast<std::int64_t>(size.value_or(0));
    sizes_known = sizes_known && size;
  }
  auto read = [all = std::move(inputs)](const PassageSink& sink) {
    for (const Input& input : all) detail::send_file(input, sink);
  };
  return {std::move(read), std::move(tokenizer), sizes_known ? bytes : 0};
}

/// A corpus of one stream, or of `gzip(path)`.
template <Tokenizer Split = WhitespaceTokenizer>
Corpus read_corpus(const Input& input, Split tokenizer = {}) {
  return read_corpus(std::vector<Input>{input}, std::move(tokenizer));
}

/// A corpus of one file, or of the `files_in` a folder.
template <std::convertible_to<std::filesystem::path> Path, Tokenizer Split = WhitespaceTokenizer>
Corpus read_corpus(const Path& path, Split tokenizer = {}) {
  if (!detail::is_folder(path)) return read_corpus(Input(path), std::move(tokenizer));
  const auto files = files_in(path);
  return read_corpus(std::vector<Input>(files.begin(), files.end()), std::move(tokenizer));
}

/// Returns a new stream at each call, by value or in a smart pointer.
template <class Open>
concept StreamOpener =
    std::copy_constructible<Open> &&
    (std::derived_from<std::invoke_result_t<Open&>, std::istream> ||
     std::convertible_to<std::invoke_result_t<Open&>, std::shared_ptr<std::istream>>);

/// A corpus that calls `open` each time it is read, so that nothing is copied to a file.
template <StreamOpener Open, Tokenizer Split = WhitespaceTokenizer>
Corpus read_corpus(Open open, Split tokenizer = {}) {
  const auto opener = [open]() mutable -> std::shared_ptr<std::istream> {
    if constexpr (std::derived_from<std::invoke_result_t<Open&>, std::istream>) {
      return std::make_shared<std::invoke_result_t<Open&>>(open());
    } else {
      if (std::shared_ptr<std::istream> stream = open()) return stream;
      throw FileError("the function that opens the corpus returned no stream");
    }
  };
  const auto read = [input = Input("corpus", opener, true)](const PassageSink& sink) {
    detail::send_file(input, sink);
  };
  return {read, std::move(tokenizer)};
}

}  // namespace semspace
