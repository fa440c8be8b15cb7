#pragma once

#include <algorithm>
#include <iostream>
#include <string>

#include <semspace/io/table_options.hpp>

#include "program.hpp"

namespace example {

/// A flag for each table option that an error message may name.
class TableFlags {
 public:
  explicit TableFlags(Program& program);

  TableFlags(const TableFlags&) = delete;  // the program holds pointers into it
  TableFlags& operator=(const TableFlags&) = delete;

  [[nodiscard]] semspace::TableOptions options() const;

 private:
  std::string columns_;
  std::string column_numbers_;
  std::string header_;
  std::string delimiter_;
  std::string decimal_mark_;
  int skip_lines_ = 0;
  std::string quotes_;
  std::string allow_extra_cells_;
  std::string comments_;
  std::string path_separator_;
};

/// One line on what was read, by which a user can tell that a file was understood.
void print_network_summary(const auto& network) {
  std::cout << "Read " << network.edge_count() << " edges, " << network.concepts().size()
            << " concepts and " << network.relations().size() << " relations\n";
}

void print_hierarchy_summary(const auto& hierarchy) {
  int depth = 0;
  for (const auto& node : hierarchy.labels()) depth = std::max(depth, hierarchy.depth(node));
  const auto roots = hierarchy.roots().size();
  std::cout << "Read " << hierarchy.size() << " nodes and " << hierarchy.edges().size()
            << " edges, with " << roots << (roots == 1 ? " root" : " roots") << " and depth "
            << depth << '\n';
}

}  // namespace example
