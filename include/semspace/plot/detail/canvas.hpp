#pragma once

#include <cmath>
#include <complex>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <semspace/core/detail/checks.hpp>
#include <semspace/core/types.hpp>
#include <semspace/plot/detail/text.hpp>

namespace semspace::detail {

/// In pixels, with y running down. Complex, so that multiplying turns it.
using Point = std::complex<double>;

inline constexpr std::string_view ink_color = "#1f2933";
inline constexpr std::string_view faint_color = "#66727f";
inline constexpr std::string_view line_color = "#a9b3bd";
inline constexpr std::string_view grid_color = "#e4e7eb";
inline constexpr std::string_view plain_color = "#2f6db5";

/// To a tenth of a pixel.
inline std::string pixels(double value) { return number_text(std::round(value * 10) / 10 + 0.0); }
inline std::string pixels(Point point) { return pixels(point.real()) + ' ' + pixels(point.imag()); }

/// An SVG document. All text and all attribute values are escaped here, and nowhere else.
class Canvas {
 public:
  using Attributes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  struct TextStyle {
    double size = 12;
    std::string_view anchor = "middle";
    std::string_view color = ink_color;
    double degrees = 0;
  };

  /// Leaves this much room at the top, for the title and the note.
  static constexpr double header = 40;

  Canvas(int width, int height, std::string_view title) : width_(width), height_(height) {
    open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                 {"width", number_text(width)},
                 {"height", number_text(height)},
                 {"viewBox", "0 0 " + pixels(Point(width, height))},
                 {"font-family", "DejaVu Sans, Verdana, sans-serif"}});
    element("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
    if (title.empty()) return;
    text({14, 20}, fit_text(title, 17, width - 28).text, {.size = 17, .anchor = "start"});
  }

  [[nodiscard]] double width() const noexcept { return width_; }
  [[nodiscard]] double height() const noexcept { return height_; }

  void open(std::string_view tag, Attributes attributes) {
    svg_.append("<").append(tag);
    for (const auto& [name, value] : attributes) {
      svg_.append(" ").append(name).append("=\"").append(xml_text(value)).append("\"");
    }
    svg_ += '>';
  }

  void close(std::string_view tag) { svg_.append("</").append(tag).append(">\n"); }

  void element(std::string_view tag, Attributes attributes, std::string_view content = {}) {
    open(tag, attributes);
    svg_ += xml_text(content);
    close(tag);
  }

  void stroke(std::string_view path, std::string_view color, double width, double opacity = 1) {
    element("path", {{"d", path},
                     {"fill", "none"},
                     {"stroke", color},
                     {"stroke-width", pixels(width)},
                     {"stroke-opacity", number_text(opacity)}});
  }

  void line(Point from, Point to, std::string_view color, double width) {
    stroke('M' + pixels(from) + 'L' + pixels(to), color, width);
  }

  /// `hover` shows when the pointer rests on the circle.
  void circle(Point centre, double radius, std::string_view fill, std::string_view outline,
              std::string_view hover = {}) {
    open("circle", {{"cx", pixels(centre.real())},
                    {"cy", pixels(centre.imag())},
                    {"r", pixels(radius)},
                    {"fill", fill},
                    {"stroke", outline}});
    if (!hover.empty()) svg_ += "<title>" + xml_text(hover) + "</title>";
    close("circle");
  }

  /// `at` is halfway up the letters. A white halo keeps them readable over lines.
  void text(Point at, std::string_view content, const TextStyle& style) {
    element("text",
            {{"transform", "translate(" + pixels(at) + ") rotate(" + pixels(style.degrees) + ')'},
             {"y", pixels(0.35 * style.size)},
             {"font-size", pixels(style.size)},
             {"text-anchor", style.anchor},
             {"fill", style.color},
             {"stroke", "white"},
             {"stroke-width", "3"},
             {"stroke-linejoin", "round"},
             {"paint-order", "stroke"},
             {"pointer-events", "none"}},
            content);
  }

  /// Says in a corner how many points were left out, if any were.
  void note_shown(Index shown, Index all) {
    if (shown == all) return;
    text({width_ - 10, height_ - 10}, number_text(shown) + " of " + number_text(all) + " shown",
         {.size = 11, .anchor = "end", .color = faint_color});
  }

  [[nodiscard]] std::string finish() && {
    close("svg");
    return std::move(svg_);
  }

 private:
  double width_;
  double height_;
  std::string svg_;
};

}  // namespace semspace::detail
