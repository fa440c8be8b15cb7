#pragma once

#include <algorithm>
#include <cstddef>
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
  const ColumnValues first(records, places.front());
  const ColumnValues last(records, places.back());
  const auto may_be_classes = [](const ColumnValues& values) {
    return values.size() > 1 && !values.has_fraction();
  };
  if (may_be_classes(first) && (!may_be_classes(last) || first.size() < last.size()))
    return places.front();
  if (may_be_classes(last) && !may_be_classes(first)) return places.back();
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
/// the first or the last, where only one of them can be. Columns of ids or row numbers under such a
/// name are left out. Throws `ParseError`.
inline Samples read_samples(const Input& input, const TableOptions& options = {}) {
  detail::RowReader rows(LineReader(input), options, 3);
  const auto sample = detail::grid_rows(rows);
  const bool has_header = options.header.value_or(detail::has_sample_header(sample));
  const detail::SampleRow header = has_header ? detail::grid_header(rows) : detail::SampleRow{};
  const auto below = sample.subspan(has_header ? 1 : 0);
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < (has_header ? header : sample[0]).cells.size(); ++at) {
    const std::string key = detail::column_key(header[at]);
    const bool is_index =
        has_header ? key.empty() || key == "id" || key == "index" || key.starts_with("unnamed")
                   : sample[0][at].empty() && detail::ColumnValues(below, at).size() == 0;
    if (!is_index) places.push_back(at);
  }
  if (below.empty() || places.size() < 2)
    throw FileError(input.name() + " holds no samples: rows need a class and numbers");
  const std::size_t classes = detail::find_class_column(rows, header, below, places);
  std::erase(places, classes);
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
