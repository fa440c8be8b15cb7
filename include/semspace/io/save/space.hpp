#pragma once

#include <string>

#include <semspace/io/save/matrix.hpp>
#include <semspace/space/embedding.hpp>

namespace semspace {

template <PortableLabel Label, Real Scalar>
struct SaveTraits<Embedding<Label, Scalar>> {
  static std::string name() { return detail::saved_name<Label, Scalar>("Embedding"); }

  static void write(ContainerWriter& writer, const Embedding<Label, Scalar>& embedding) {
    write_part(writer, embedding.matrix());
  }

  static Embedding<Label, Scalar> read(ContainerReader& reader) {
    return Embedding<Label, Scalar>(read_part<DenseMatrix<Label, Axis, Scalar>>(reader),
                                    reader.threads());
  }
};

}  // namespace semspace
