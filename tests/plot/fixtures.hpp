#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

/// What stands between each `start` and the next `end`.
inline std::vector<std::string> pieces_of(std::string_view svg, std::string_view start,
                                          std::string_view end) {
  std::vector<std::string> pieces;
  for (auto at = svg.find(start); at != std::string_view::npos; at = svg.find(start, at)) {
    at += start.size();
    pieces.emplace_back(svg.substr(at, svg.find(end, at) - at));
  }
  return pieces;
}

/// The hover text of every dot, sorted.
inline std::vector<std::string> hovers_of(std::string_view svg) {
  auto names = pieces_of(svg, "<title>", "</title>");
  std::ranges::sort(names);
  return names;
}

inline bool shows_text(std::string_view svg, const std::string& text) {
  return svg.find('>' + text + "</text>") != std::string_view::npos;
}

/// An attribute of the dot whose hover text is `name`.
inline std::string dot_attribute(std::string_view svg, const std::string& name,
                                 const std::string& attribute) {
  const std::size_t title = svg.find("<title>" + name + "</title>");
  return pieces_of(svg.substr(svg.rfind("<circle", title)), ' ' + attribute + "=\"", "\"").at(0);
}

inline std::complex<double> dot_centre(std::string_view svg, const std::string& name) {
  return {std::stod(dot_attribute(svg, name, "cx")), std::stod(dot_attribute(svg, name, "cy"))};
}
