#include <array>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "riskcert/option_records.hpp"
#include "riskcert/sample.hpp"

namespace riskcert {
namespace {

using Features = std::span<double>;

struct Generator {
  Distribution about;
  std::size_t features;
  /// Empty when there is none.
  std::string_view target;
  /// Fills the features, and returns the target.
  double (*draw)(Random&, Features);
};

double sign_with_chance(Random& random, double chance) {
  return random.uniform() < chance ? 1 : -1;
}

double shifted_normals(Random& random, Features x, double label, double shift) {
  for (double& value : x) value = random.normal() + label * shift;
  return label;
}

void roll_dice(Random& random, Features x) {
  for (double& value : x) value = static_cast<double>(random.below(3));
}

constexpr std::array kGenerators{
    Generator{{"gaussians", "two overlapping Gaussian classes"},
              4,
              "label",
              [](Random& random, Features x) {
                return shifted_normals(random, x, sign_with_chance(random, 0.5), 0.8);
              }},
    Generator{{"rings", "a class inside a ring of the other"},
              2,
              "label",
              [](Random& random, Features x) {
                const double label = sign_with_chance(random, 0.5);
                const double radius = 1.5 + 0.5 * label + 0.3 * random.normal();
                const double angle = 2 * std::numbers::pi * random.uniform();
                x[0] = radius * std::cos(angle);
                x[1] = radius * std::sin(angle);
                return label;
              }},
    Generator{{"separable", "two classes with a gap between them"},
              2,
              "label",
              [](Random& random, Features x) {
                const double label = sign_with_chance(random, 0.5);
                x[0] = label * (0.05 + random.uniform());
                x[1] = random.normal();
                return label;
              }},
    Generator{{"label-noise", "a linear rule with 10% of the labels flipped"},
              3,
              "label",
              [](Random& random, Features x) {
                shifted_normals(random, x, 0, 0);
                return (x[0] + x[1] > 0 ? 1 : -1) * sign_with_chance(random, 0.9);
              }},
    Generator{{"discrete", "27 possible rows with noisy labels, so full of ties"},
              3,
              "label",
              [](Random& random, Features x) {
                roll_dice(random, x);
                return (x[0] + x[1] + x[2] > 3 ? 1 : -1) * sign_with_chance(random, 0.95);
              }},
    Generator{{"heavy-tails", "two classes with Cauchy features"},
              2,
              "label",
              [](Random& random, Features x) {
                const double label = sign_with_chance(random, 0.5);
                for (double& value : x)
                  value = 3 * label + std::tan(std::numbers::pi * (random.uniform() - 0.5));
                return label;
              }},
    Generator{{"rare-class", "Gaussian classes, one of them 5% of the rows"},
              2,
              "label",
              [](Random& random, Features x) {
                return shifted_normals(random, x, sign_with_chance(random, 0.05), 1.2);
              }},
    Generator{{"three-classes", "three Gaussian classes in a row"},
              2,
              "label",
              [](Random& random, Features x) {
                return shifted_normals(random, x, static_cast<double>(random.below(3)), 2.5);
              }},
    Generator{{"wave", "a sine wave whose noise grows from left to right"},
              1,
              "target",
              [](Random& random, Features x) {
                x[0] = 6 * random.uniform();
                return std::sin(x[0]) + (0.05 + 0.05 * x[0]) * random.normal();
              }},
    Generator{{"steps", "a whole-number target of discrete features, so full of ties"},
              2,
              "target",
              [](Random& random, Features x) {
                roll_dice(random, x);
                return x[0] + x[1] + std::round(0.4 * random.normal());
              }},
    Generator{{"blob", "Gaussian rows without a target"},
              3,
              "",
              [](Random& random, Features x) { return shifted_normals(random, x, 0, 0); }},
    Generator{{"lattice", "whole-number rows without a target, so full of ties"},
              2,
              "",
              [](Random& random, Features x) {
                for (double& value : x) value = std::round(random.normal());
                return 0.0;
              }},
};

const Generator& generator_named(std::string_view name) {
  std::string names;
  for (const Generator& generator : kGenerators) {
    if (generator.about.name == name) return generator;
    add_to_list(names, generator.about.name);
  }
  fail("there is no distribution \"", name, "\"; there are ", names);
}

}  // namespace

std::vector<Distribution> distributions() {
  std::vector<Distribution> list;
  list.reserve(kGenerators.size());
  for (const Generator& generator : kGenerators) list.push_back(generator.about);
  return list;
}

Table sample(std::string_view distribution, std::size_t rows, std::uint64_t seed) {
  const Generator& generator = generator_named(distribution);
  if (rows > 1'000'000'000) fail(option::rows, " is ", rows, ", but must be at most 1e9");
  Random random(seed);
  std::vector<double> cells(rows * generator.features);
  std::vector<double> targets(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    targets[i] =
        generator.draw(random, Features(cells).subspan(i * generator.features, generator.features));
  }
  Table table{.cells = Matrix::dense(rows, generator.features, std::move(cells)),
              .source = std::string(distribution)};
  for (std::size_t k = 1; k <= generator.features; ++k)
    table.columns.push_back({.name = concat("x", k)});
  if (!generator.target.empty())
    table.target = Target{{.name = std::string(generator.target)}, std::move(targets)};
  return table;
}

}  // namespace riskcert
