#pragma once

#include <string_view>

#include <semspace/core/detail/strings.hpp>
#include <semspace/core/error.hpp>
#include <semspace/io/output.hpp>

namespace semspace {

/// Writes what one of the `plot_` functions returned. Throws `FileError`, and `InvalidArgument` if
/// `picture` is no SVG, as when the arguments are swapped.
inline void write_svg(const Output& output, std::string_view picture) {
  if (!picture.starts_with("<svg")) {
    throw InvalidArgument("expected an SVG picture, but found " + detail::excerpt(picture));
  }
  ByteWriter writer(output);
  writer.write(picture);
  writer.commit();
}

}  // namespace semspace
