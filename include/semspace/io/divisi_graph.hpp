#pragma once

#include <cmath>

#include <semspace/core/error.hpp>
#include <semspace/core/input.hpp>
#include <semspace/core/line_reader.hpp>
#include <semspace/io/detail/dictionary.hpp>
#include <semspace/io/read_report.hpp>
#include <semspace/network/network.hpp>

namespace semspace {

struct DivisiOptions {
  ReadReport* report = nullptr;
};

/// Reads Divisi's `.graph` format, whose lines are two concepts and a Python dict between tabs:
///
///     dog    animal    {'freq': 5, 'score': 3, 'rel': u'IsA'}
///
/// An edge weighs what its `weight` key says. Without one it weighs freq / 10 * log2(score + 1),
/// and is dropped unless its score is positive; without a score either, it weighs 1. Concepts are
/// kept exactly as they are written. Throws `ParseError`.
inline Network read_divisi_graph(const Input& input, const DivisiOptions& options = {}) {
  Network network;
  ReadReport counts;
  for (LineReader lines(input); lines.next(); ++counts.records) {
    const detail::DictionaryLine<2> line(lines);
    double weight = 1;
    if (line.has("weight")) {
      weight = line.number("weight");
    } else if (line.has("score") || line.has("freq")) {
      const double score = line.number("score");
      weight = line.number("freq") / 10 * std::log2(score + 1);
      if (score <= 0) {
        ++counts.dropped;
        continue;
      }
    }
    if (!std::isfinite(weight)) lines.fail("the weight is too large");
    network.add(line.field(0), line.name("rel"), line.field(1), weight);
  }
  if (counts.records == 0) throw FileError(input.name() + " holds no edges: it is empty");
  detail::deliver(counts, options.report);
  return network;
}

}  // namespace semspace
