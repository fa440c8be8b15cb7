#include <sstream>
#include <string>

#include <semspace/io/npy.hpp>
#include <semspace/io/vectors.hpp>

#include "support/files.hpp"
#include "support/test.hpp"

namespace {

using namespace std::string_literals;

// As numpy.save lays it out.
std::string npy_file(const std::string& type, const std::string& order, const std::string& shape,
                     const std::string& values) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return "\x93NUMPY\1\0v\0"s + header + '\n' + values;
}

const std::string one_to_four = "\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40\0\0\x80\x40"s;

TEST_CASE("A .npy file is read in either order, and written as NumPy writes it") {
  const std::string file = npy_file("<f4", "False", "(2, 2)", one_to_four);
  const auto rows = ss::read_npy(pipe_input(file));
  CHECK(rows.values() == ss::DenseValues<float>{{1, 2}, {3, 4}});
  CHECK(rows.labels() == ss::LabelIndex<int>{0, 1});
  std::ostringstream written;
  ss::write_npy(written, rows);
  CHECK(written.str() == file);
  CHECK(ss::read_npy<double>(text_input(npy_file("<f4", "True", "(2, 2)", one_to_four))).values() ==
        ss::DenseValues<double>{{1, 3}, {2, 4}});
  CHECK(ss::read_npy(text_input(npy_file(">f8", "False", "(1, 1)", "\x3f\xf8\0\0\0\0\0\0"s)))
            .values()(0, 0) == 1.5F);
}

TEST_CASE("Vectors survive .npy with a label file") {
  const ScratchFolder folder;
  const ss::Embedding<std::string, double> words({"cat", "ice cream"},
                                                 ss::DenseValues<double>{{0.1, 2, 3}, {4, 5, 6}});
  ss::write_npy(folder / "a.npy", folder / "a.txt", words.matrix());
  const auto again = ss::read_npy<double>(folder / "a.npy", folder / "a.txt");
  CHECK(again.labels() == words.labels());
  CHECK(again.values() == words.values());
  CHECK_THROWS_WITH(ss::read_npy(folder / "a.npy", text_input("cat")), mentions("needs 2"));
  CHECK_THROWS_WITH(ss::write_npy(folder / "a.npy", folder / "./a.npy", words), mentions("twice"));
}

TEST_CASE("A .npy file that is no matrix of finite reals is refused") {
  const auto read = [](const std::string& type, const std::string& shape) {
    return ss::read_npy(pipe_input(npy_file(type, "False", shape, one_to_four)));
  };
  CHECK_THROWS_WITH(read("<i4", "(2, 2)"), mentions("astype"));
  CHECK_THROWS_WITH(read("<f4", "(4,)"), mentions("(4,)"));
  CHECK_THROWS_WITH(read("<f4", "(1, 2, 2)"), mentions("(1, 2, 2)"));
  CHECK_THROWS_WITH(read("<f4", "(2000000000, 1000000)"), mentions("cut short"));
  CHECK_THROWS_WITH(read("<f4", "(1, 2)"), mentions("more follows"));
  CHECK_THROWS_AS(ss::read_npy(text_input(npy_file("<f4", "False", "(1, 1)", "\0\0\xc0\x7f"s))),
                  ss::FileError);
}

TEST_CASE("A binary format that a reader cannot read is named") {
  const auto read = [](const std::string& start) {
    return ss::read_vectors(text_input(start + std::string(20, '\0')));
  };
  CHECK_THROWS_WITH(read("\x93NUMPY\1"), mentions("read_npy"));
  CHECK_THROWS_WITH(read("\xba\x16\x4f\x2f\x0c"), mentions("fastText"));
  CHECK_THROWS_WITH(read("\x48\0\0\0\0\0\0\0{\"a\":"s), mentions("safetensors"));
  CHECK_THROWS_WITH(read("\x80\x04\x95"), mentions("pickle"));
  CHECK_THROWS_WITH(ss::read_npy(text_input("PK\x03\x04")), mentions(".npz"));
}

}  // namespace
