// The table of a forecast's parts: how many of each a product needs.
#pragma once

#include "conet/plan.hpp"
#include "plan/product_rules.hpp"

namespace conet {

/// Its rows as text, since each model that they are put to reads them in its own ids.
struct PartsTable {
  struct Line {
    std::size_t part;
    std::string quantity;
    std::string when;
    std::string place;
  };

  explicit PartsTable(const TableSource& table);

  std::vector<std::string> names;
  std::vector<Line> lines;
};

class PartsList {
 public:
  PartsList(const PartsTable& table, const Model& model, const std::string& on);

  /// By part, for a product that has all the attributes that its lines name.
  [[nodiscard]] std::vector<double> needs(RowView product) const;

 private:
  struct Line {
    std::size_t part;
    LinearSum quantity;
    GateId when;
  };

  std::size_t parts_;
  ProductRules rules_;
  std::vector<Line> lines_;
};

}  // namespace conet
