#include "stats/cox.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace binet {
namespace {

/// Size is the number of coefficients, or Eigen::Dynamic. The first is the group's.
template <int Size>
class CoxModel {
 public:
  CoxModel(std::span<const Exit> exits, std::span<const std::uint8_t> in_group,
           std::span<const std::vector<double>> terms)
      : exits_(exits), in_group_(in_group), terms_(terms), size_(std::ssize(terms) + 1) {}

  /// Newton's method, with halved steps where one overshoots.
  [[nodiscard]] CoxFit fit() const {
    constexpr int most_steps = 60;
    Vector beta = Vector::Zero(size_);
    Point at = evaluate(beta);
    const double null_likelihood = at.likelihood;
    if (!determines_group(at.information)) return {};

    Vector step = solve(at.information, at.score);
    for (int i = 0; i < most_steps && step.dot(at.score) > 1e-13; ++i) {
      step *= std::min(1.0, longest_step / std::abs(step[0]));
      const Point next = evaluate(beta + step);
      if (next.likelihood >= at.likelihood - (1e-12 * std::abs(at.likelihood))) {
        beta += step;
        at = next;
        step = solve(at.information, at.score);
      } else {
        step /= 2;
      }
    }
    // Toward an infinite optimum the likelihood levels off, while the steps stay near 1.
    const bool settled = std::abs(step[0]) < 1e-3 && std::abs(beta[0]) < 25;
    return {.state = settled ? CoxFit::State::converged : CoxFit::State::diverged,
            .log_hazard_ratio = beta[0] + step[0],
            .standard_error = std::sqrt(group_variance(at.information)),
            .likelihood_ratio = 2 * (at.likelihood - null_likelihood)};
  }

 private:
  using Vector = Eigen::Matrix<double, Size, 1>;
  using Matrix = Eigen::Matrix<double, Size, Size>;
  static constexpr double longest_step = 5;

  struct Point {
    double likelihood;  ///< logarithm
    Vector score;
    Matrix information;
  };

  /// The sums of w, w x and w x x' over some patients, with w their relative hazards.
  struct Moments {
    explicit Moments(Eigen::Index size)
        : first(Vector::Zero(size)), second(Matrix::Zero(size, size)) {}

    void add(double weight, const Vector& x) {
      total += weight;
      first += weight * x;
      second.noalias() += (weight * x).lazyProduct(x.transpose());
    }
    void clear() {
      total = 0;
      first.setZero();
      second.setZero();
    }

    double total = 0;
    Vector first;
    Matrix second;
  };

  static Vector solve(const Matrix& matrix, const Vector& vector) {
    if constexpr (Size == 1) {
      return vector / matrix(0, 0);
    } else {
      return matrix.ldlt().solve(vector);
    }
  }

  [[nodiscard]] double group_variance(const Matrix& information) const {
    return solve(information, Vector::Unit(size_, 0))[0];
  }

  [[nodiscard]] bool determines_group(const Matrix& information) const {
    const double inflation = group_variance(information) * information(0, 0);
    return information(0, 0) > 1e-12 && inflation > 0.5 && inflation < 1e9;
  }

  [[nodiscard]] Point evaluate(const Vector& beta) const {
    Point point{
        .likelihood = 0, .score = Vector::Zero(size_), .information = Matrix::Zero(size_, size_)};
    Moments at_risk(size_);
    Moments tied(size_);
    Vector x = Vector::Zero(size_);
    Vector mean = x;
    const std::array<double, 2> group_hazards = {1, std::exp(beta[0])};
    double denominators = 1;  // a running product, to spare logarithms
    int events = 0;
    for (const Exit& exit : exits_) {
      x[0] = in_group_[exit.patient];
      for (Eigen::Index i = 1; i < x.size(); ++i) x[i] = terms_[i - 1][exit.patient];
      const double hazard =
          Size == 1 ? group_hazards[in_group_[exit.patient]] : std::exp(beta.dot(x));
      at_risk.add(hazard, x);
      if (exit.event != 0) {
        ++events;
        tied.add(hazard, x);
        point.likelihood += beta.dot(x);
        point.score += x;
      }
      if (exit.ends_time == 0 || events == 0) continue;
      // Efron: the kth of the tied events sees the risk set less k / events of them all.
      for (int k = 0; k < events; ++k) {
        const double gone = k == 0 ? 0 : static_cast<double>(k) / events;
        const double total = at_risk.total - (gone * tied.total);
        const double share = 1 / total;
        mean = (at_risk.first - (gone * tied.first)) * share;
        point.score -= mean;
        point.information.noalias() +=
            ((at_risk.second - (gone * tied.second)) * share) - mean.lazyProduct(mean.transpose());
        denominators *= total;
        if (denominators > 1e100 || denominators < 1e-100)
          point.likelihood -= std::log(std::exchange(denominators, 1));
      }
      events = 0;
      tied.clear();
    }
    point.likelihood -= std::log(denominators);
    return point;
  }

  std::span<const Exit> exits_;
  std::span<const std::uint8_t> in_group_;
  std::span<const std::vector<double>> terms_;
  Eigen::Index size_;
};

}  // namespace

CoxFit fit_cox(std::span<const Exit> exits, std::span<const std::uint8_t> in_group,
               std::span<const std::vector<double>> terms) {
  if (terms.empty()) return CoxModel<1>(exits, in_group, terms).fit();
  return CoxModel<Eigen::Dynamic>(exits, in_group, terms).fit();
}

}  // namespace binet
