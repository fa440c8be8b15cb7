#pragma once

#include <string>

#include <semspace/io/conceptnet.hpp>
#include <semspace/io/divisi_graph.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/network/network.hpp>

#include "program.hpp"
#include "table_flags.hpp"

namespace example {

/// The options that name a semantic network and say how much of it to keep.
class NetworkFile {
 public:
  explicit NetworkFile(Program& program) : table_(program) {
    program.input_option("network", &path_,
                         "A table of source, relation, target and optional weight");
    program.training_option("--format", &format_,
                            "Or a Divisi .graph file, or the ConceptNet 5 dump",
                            {"table", "graph", "conceptnet5"});
    program.training_option("--language", &language_, "The language to take from ConceptNet 5");
    program.training_option("--cutoff", &cutoff_,
                            "Drop concepts and features with fewer facts than this");
  }

  NetworkFile(const NetworkFile&) = delete;  // the program holds pointers into it
  NetworkFile& operator=(const NetworkFile&) = delete;

  /// Prints what it read.
  [[nodiscard]] semspace::Network read() const {
    auto network = read_format();
    print_network_summary(network);
    return network;
  }

  [[nodiscard]] int cutoff() const { return cutoff_; }

  void require_concepts(semspace::Index concepts_left) const {
    if (concepts_left > 0) return;
    throw semspace::InvalidArgument(path_ + ": no concept is left at --cutoff " +
                                    std::to_string(cutoff_));
  }

 private:
  [[nodiscard]] semspace::Network read_format() const {
    if (format_ == "table") return semspace::read_network(input(path_), table_.options());
    if (format_ == "graph") return semspace::read_divisi_graph(input(path_));
    return semspace::read_conceptnet(input(path_),
                                     {.languages = {language_}, .strip_prefix = true});
  }

  TableFlags table_;
  std::string path_ = data_file("network.tsv");
  std::string format_ = "table";
  std::string language_ = "en";
  int cutoff_ = 0;
};

}  // namespace example
