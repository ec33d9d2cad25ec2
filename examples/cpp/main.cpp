// bike_shop ORDERS: learns from past orders, and helps one customer.
#include <conet/configuration.hpp>
#include <conet/history.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  conet::FileSource orders(argv[1]);
  const conet::Model model = conet::Model::learn(conet::read_history(orders).table);
  const conet::Schema& schema = model.schema();

  conet::Configuration bike(model);
  bike.choose("line", "road");
  bike.undo();
  bike.choose("line", "cargo");

  conet::Row product = schema.open_row();
  if (!bike.complete_into(product)) return 1;
  for (const conet::AttributeId attribute : schema.ids()) {
    std::cout << schema.name(attribute) << " = " << schema.text(attribute, product[attribute])
              << '\n';
  }
}
