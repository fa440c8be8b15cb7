#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <semspace/plot/detail/box.hpp>
#include <semspace/plot/detail/canvas.hpp>
#include <semspace/plot/detail/text.hpp>

namespace semspace::detail {

/// A range of values with round ticks.
class Scale {
 public:
  /// Covers `low` to `high` with some room to spare. With `whole`, ticks are whole numbers.
  Scale(double low, double high, bool whole = false) : middle_(low / 2 + high / 2) {
    reach_ = high / 2 - low / 2;  // halved first, so that it cannot overflow
    if (reach_ <= std::max(1e-12 * std::abs(middle_), 1e-300)) {
      reach_ = std::abs(middle_) > 1e-290 ? std::abs(middle_) / 2 : 1;
    }
    const double rough = std::max(reach_ / 4, whole ? 1.0 : 0.0);
    const double power = std::pow(10.0, std::floor(std::log10(rough)));
    step_ = power;
    for (const double factor : {2, 5, 10}) {
      if (step_ < rough) step_ = factor * power;
    }
  }

  /// From -1 to 1 over the whole axis.
  [[nodiscard]] double place(double value) const { return (value - middle_) / reach_ / padding; }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> found;
    for (int i = -8; i <= 8; ++i) {
      const double tick = (std::round(middle_ / step_) + i) * step_;
      if (std::abs(place(tick)) < 0.99) found.push_back(tick);
    }
    return found;
  }

  /// Fourteen digits hide the error of multiplying a step.
  [[nodiscard]] static std::string text(double tick) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    const auto written =
        std::to_chars(first, first + digits.size(), tick + 0.0, std::chars_format::general, 14);
    return {first, written.ptr};
  }

 private:
  static constexpr double padding = 1.1;

  double middle_;
  double reach_;
  double step_;
};

/// Two scales on a canvas.
class Axes {
 public:
  /// Draws the grid, the ticks and the axes' names.
  Axes(Canvas& canvas, const Scale& x, std::string_view x_name, const Scale& y,
       std::string_view y_name)
      : x_(x), y_(y) {
    const Canvas::TextStyle small{.size = 11, .color = faint_color};
    double left = 40;
    for (const double tick : y.ticks()) {
      left = std::max(left, 36 + fit_text(Scale::text(tick), small.size, 200).width);
    }
    const double right = canvas.width() - 24;
    const double top = Canvas::header;
    const double bottom = canvas.height() - 50;
    frame_ = {Point(left + right, top + bottom) / 2.0, Point(right - left, bottom - top) / 2.0};

    const auto color_of = [](double tick) { return tick == 0 ? line_color : grid_color; };
    double written = 0;  // how far the ticks' text has come
    for (const double tick : x.ticks()) {
      const double at = place(tick, 0).real();
      canvas.line({at, top}, {at, bottom}, color_of(tick), 1);
      const auto [text, width, cut] = fit_text(Scale::text(tick), small.size, 200);
      if (at - width / 2 < written) continue;
      canvas.text({at, bottom + 12}, text, small);
      written = at + width / 2 + 6;
    }
    for (const double tick : y.ticks()) {
      const double at = place(0, tick).imag();
      canvas.line({left, at}, {right, at}, color_of(tick), 1);
      canvas.text({left - 6, at}, Scale::text(tick),
                  {.size = small.size, .anchor = "end", .color = faint_color});
    }
    canvas.text({frame_.centre.real(), bottom + 33}, x_name, {.size = 13});
    canvas.text({16, frame_.centre.imag()}, y_name, {.size = 13, .degrees = -90});
  }

  [[nodiscard]] const Box& frame() const noexcept { return frame_; }

  [[nodiscard]] Point place(double x, double y) const {
    return frame_.centre +
           Point(x_.place(x) * frame_.half.real(), -y_.place(y) * frame_.half.imag());
  }

 private:
  Scale x_;
  Scale y_;
  Box frame_;
};

}  // namespace semspace::detail
