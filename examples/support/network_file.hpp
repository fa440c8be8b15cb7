#pragma once

#include <string>

#include <semspace/io/conceptnet.hpp>
#include <semspace/io/divisi_graph.hpp>
#include <semspace/io/network_table.hpp>
#include <semspace/network/network.hpp>

#include "program.hpp"

namespace example {

/// The options that name a semantic network and say how much of it to keep.
class NetworkFile {
 public:
  explicit NetworkFile(Program& program) {
    program.option("network", &path_, "A table of source, relation, target and optional weight");
    program.option("--format", &format_, "Or a Divisi .graph file, or the ConceptNet 5 dump",
                   {"table", "graph", "conceptnet5"});
    program.option("--language", &language_, "The language to take from ConceptNet 5");
    program.option("--cutoff", &cutoff_, "Drop concepts and features with fewer facts than this");
  }

  NetworkFile(const NetworkFile&) = delete;  // the program holds pointers into it
  NetworkFile& operator=(const NetworkFile&) = delete;

  [[nodiscard]] semspace::Network read() const {
    if (format_ == "table") return semspace::read_network(input(path_));
    if (format_ == "graph") return semspace::read_divisi_graph(input(path_));
    return semspace::read_conceptnet(input(path_),
                                     {.languages = {language_}, .strip_prefix = true});
  }

  [[nodiscard]] int cutoff() const { return cutoff_; }

  void require_concepts(semspace::Index concepts_left) const {
    if (concepts_left > 0) return;
    throw semspace::InvalidArgument(path_ + ": no concept is left at --cutoff " +
                                    std::to_string(cutoff_));
  }

 private:
  std::string path_ = data_file("network.tsv");
  std::string format_ = "table";
  std::string language_ = "en";
  int cutoff_ = 0;
};

}  // namespace example
