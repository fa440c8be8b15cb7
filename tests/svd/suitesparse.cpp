#include <string>

#include <Eigen/SVD>

#include <semspace/io/matrix_market.hpp>

#include "svd/checks.hpp"

TEMPLATE_TEST_CASE("Small SuiteSparse matrices agree with Eigen's dense SVD", "[.data]", float,
                   double) {
  for (const std::string name : {"karate", "lp_afiro", "west0067"}) {
    INFO(name);
    const Eigen::MatrixXd a =
        ss::read_matrix_market(public_data("matrix-market/" + name + ".mtx")).values().toDense();
    const Eigen::VectorXd values = Eigen::JacobiSVD<Eigen::MatrixXd>(a).singularValues();
    for (int k = 1; k <= values.size(); ++k) check_svd<TestType>(a, values, k);
  }
}
