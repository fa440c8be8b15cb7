#pragma once

#include <cstdlib>
#include <filesystem>

/// ConceptNet 4 if SEMSPACE_DATA_DIR is set, and otherwise the project's own network.
inline std::filesystem::path network_path() {
  const char* folder = std::getenv("SEMSPACE_DATA_DIR");
  if (folder == nullptr) return std::filesystem::path(SEMSPACE_SOURCE_DIR) / "data/network.tsv";
  return std::filesystem::path(folder) / "conceptnet4/en.tsv";
}
