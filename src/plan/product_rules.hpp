// Rules that are only ever put to whole products: the conditions of parts, and the wishes about a
// unit in stock, which is there whatever is on sale.
#pragma once

#include "catalogue/options/price_list.hpp"
#include "conet/model.hpp"

namespace conet {

class ProductRules {
 public:
  /// The totals are those of the day `on`, or of today if it is empty.
  ProductRules(const Model& model, const SchemaPtr& spelling, const std::string& on);
  ProductRules(const ProductRules&) = delete;
  ProductRules& operator=(const ProductRules&) = delete;

  /// An empty rule always holds.
  GateId parse(const std::string& rule);
  LinearSum parse_sum(const std::string& sum);

  Conditions gates;

 private:
  Vocabulary words_;
  PriceList prices_;
};

}  // namespace conet
