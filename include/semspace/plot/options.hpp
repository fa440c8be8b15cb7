#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/error.hpp>
#include <semspace/core/label.hpp>

namespace semspace {

/// How `plot_disk` turns a point's distance from the centre into a radius.
enum class DiskScale : std::uint8_t {
  depth,  ///< In proportion to it, so that the levels show. Angles are kept.
  disk,   ///< The Poincaré disk itself, in which all but the most general nodes are on the rim.
};

/// How to draw a picture of labelled points.
template <LabelType Label = std::string>
struct PlotOptions {
  std::string title{};

  /// The text for a label, in place of its own. A point with an empty name is never labelled.
  std::function<std::string(const Label&)> name{};

  /// A colour such as "#c0392b" or "teal", or "" to keep the picture's own.
  std::function<std::string(const Label&)> color{};

  /// Points of higher importance are the first to be drawn and labelled.
  std::function<double(const Label&)> importance{};

  /// The point to spend `max_nodes` round. It is ringed, and is the first to be labelled.
  std::optional<Label> focus{};

  int max_nodes = 1500;  ///< The picture says so if it leaves any out.
  int max_labels = 100;  ///< Fewer are drawn if no more fit. Every point has its name on hover.
  int size = 900;        ///< The width in pixels, from 300 to 100,000.
  DiskScale scale = DiskScale::depth;
};

namespace detail {

inline void require_picture_size(int size) {
  if (size >= 300 && size <= 100'000) return;
  throw InvalidArgument("size must be from 300 to 100000, but is " + number_text(size));
}

template <LabelType Label>
void validate(const PlotOptions<Label>& options) {
  require_at_least("max_nodes", options.max_nodes, 1);
  require_at_least("max_labels", options.max_labels, 0);
  require_picture_size(options.size);
}

}  // namespace detail
}  // namespace semspace
