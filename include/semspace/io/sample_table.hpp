#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/io/detail/grid_table.hpp>
#include <semspace/io/record_reader.hpp>
#include <semspace/io/table_options.hpp>
#include <semspace/matrix/storage.hpp>

namespace semspace {

struct Samples {
  Eigen::MatrixXd values;           ///< A sample a row.
  std::vector<std::string> labels;  ///< Each sample's class.
  int class_column = 0;             ///< Where the file has them, as `column_numbers` takes it.
};

namespace detail {

/// A header has a word above numbers, or numbers its columns from 0.
inline bool has_sample_header(SampleRows sample) {
  const SampleRow& first = sample[0];
  bool counts = first.cells.size() > 2;
  for (std::size_t at = 0; at < first.cells.size(); ++at) {
    if (!first[at].empty() && !is_number(first[at]) && !is_null_word(first[at]) &&
        ColumnValues(sample.subspan(1), at).are_numbers())
      return true;
    counts = counts &&
             (first[at] == std::to_string(at - (first[0].empty() ? 1 : 0)) || first[at].empty());
  }
  return counts;
}

inline double largest_in(SampleRows records, std::size_t at) {
  double largest = 0;
  for (const SampleRow& row : records)
    largest = std::max(largest, cell_number(row[at]).value_or(0));
  return largest;
}

/// Row numbers under a name that says so, an empty column, or words that hardly ever repeat.
inline bool is_id_column(const SampleRow& header, SampleRows records, std::size_t at) {
  const std::string key = column_key(header[at]);
  if (key == "id" || key == "index" || key.starts_with("unnamed") ||
      (key.empty() && !header.cells.empty()))
    return true;
  if (records.empty() || is_number(records[0][at])) return false;
  const ColumnValues values(records, at);
  return (values.size() == 0 && records[0][at].empty()) ||
         (values.size() >= 10 && 10 * values.size() >= 9 * records.size() &&
          !values.are_mostly_numbers());
}

inline std::size_t find_class_column(const RowReader& rows, const SampleRow& header,
                                     SampleRows records, const std::vector<std::size_t>& places) {
  const TableOptions& options = rows.options;
  if (options.columns.size() + options.column_numbers.size() > 1 ||
      std::ranges::any_of(options.column_numbers, [](int n) { return n < 1; })) {
    throw InvalidArgument("give only the class column, by its name or its number from 1");
  }
  if (!options.column_numbers.empty())
    return static_cast<std::size_t>(options.column_numbers[0] - 1);
  const std::vector<Column> named{
      {.names = options.columns.empty()
                    ? std::vector<std::string>{"class", "label", "target", "category"}
                    : options.columns}};
  if (const auto at = match_names(named, header.cells)[0]) return *at;
  const std::size_t line = records[0].line;
  if (!options.columns.empty())
    throw ParseError(rows.name(), header.line,
                     "the header has no column called " + excerpt(options.columns[0]));
  for (const std::size_t at : places) {
    if (!is_number(records[0][at]) && !records[0][at].empty() && !is_null_word(records[0][at]))
      return at;
  }
  // Features have fractions, or the range of most other features, as pixels do.
  std::map<double, int> ranges;
  for (std::size_t i = 1; i + 1 < places.size(); ++i) ++ranges[largest_in(records, places[i])];
  const auto usual = std::ranges::max_element(ranges, {}, [](auto range) { return range.second; });
  const auto is_feature = [&](std::size_t at) {
    const ColumnValues values(records, at);
    return values.size() < 2 || values.has_fraction();
  };
  const auto is_usual = [&](std::size_t at) {
    return usual != ranges.end() && usual->second > 1 && usual->first == largest_in(records, at);
  };
  const std::size_t first = places.front();
  const std::size_t last = places.back();
  if (is_feature(first) != is_feature(last)) return is_feature(first) ? last : first;
  if (!is_feature(first) && is_usual(first) != is_usual(last))
    return is_usual(first) ? last : first;
  throw ParseError(rows.name(), line,
                   "it is unclear which column holds the classes. If the last does, set the "
                   "column_numbers option to " +
                       std::to_string(places.back() + 1) +
                       "; if the first, set the column_numbers option to " +
                       std::to_string(places.front() + 1));
}

}  // namespace detail

/// Reads a table of numbers with one column of classes. That is the one in `columns` or
/// `column_numbers`; or the one called class, label, target or category; or the one with words; or
/// the first or the last, if the other is plainly a feature. Columns of row numbers or of names are
/// left out. Throws `ParseError`.
inline Samples read_samples(const Input& input, const TableOptions& options = {}) {
  detail::RowReader rows(LineReader(input), options, 3);
  const auto sample = detail::grid_rows(rows);
  const bool has_header = options.header.value_or(detail::has_sample_header(sample));
  const detail::SampleRow header = has_header ? detail::grid_header(rows) : detail::SampleRow{};
  const auto below = sample.subspan(has_header ? 1 : 0);
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < (has_header ? header : sample[0]).cells.size(); ++at) {
    if (!detail::is_id_column(header, below, at)) places.push_back(at);
  }
  if (below.empty() || places.empty())
    throw FileError(input.name() + " holds no samples: rows need a class and numbers");
  const std::size_t classes = detail::find_class_column(rows, header, below, places);
  std::erase(places, classes);
  if (places.empty())
    throw FileError(input.name() + " holds no samples: rows need a class and numbers");
  places.insert(places.begin(), classes);

  RecordReader records =
      detail::labelled_numbers(std::move(rows), places, CellKind::number, has_header);
  Samples samples{.values = {}, .labels = {}, .class_column = static_cast<int>(classes) + 1};
  std::vector<double> values;
  while (records.next()) {
    const auto label = records.text(0);
    samples.labels.emplace_back(detail::is_number(label) ? detail::without_zero_decimal(label)
                                                         : label);
    for (std::size_t i = 1; i < places.size(); ++i) values.push_back(records.number(i));
  }
  samples.values = Eigen::Map<const DenseValues<double>>(values.data(), std::ssize(samples.labels),
                                                         std::ssize(places) - 1);
  return samples;
}

}  // namespace semspace
