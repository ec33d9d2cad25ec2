#pragma once

#include <map>
#include <string>

#include "base/json.hpp"
#include "conet/configuration.hpp"
#include "support/fixtures.hpp"

namespace conet::test {

/// A model of blinds, learnt from a few random orders.
inline const Model& blinds() {
  static const Model model = [] {
    Table history(make_schema({{.name = "market", .values = {"DE", "NO"}, .role = Role::context},
                               {.name = "width",
                                .values = {"60", "70", "80", "90"},
                                .kind = AttributeKind::number,
                                .unit = "cm"},
                               {.name = "fabric", .values = {"cotton", "linen", "silk"}},
                               {.name = "size", .values = {"S", "L"}},
                               {.name = "motor", .values = {"no", "yes"}}}));
    Random random(1);
    for (int order = 0; order < 80; ++order) history.append(random_row(random, *history.schema, 0));
    return Model::learn(merge_rows(history));
  }();
  return model;
}

/// By name: one that ends in .csv is an options table.
inline CatalogueFiles shop_files(const std::map<std::string, std::string>& texts) {
  CatalogueFiles files;
  for (const auto& [name, text] : texts) {
    MemorySource source(text, name);
    name.ends_with(".csv") ? files.add_options(source) : files.add(source);
  }
  return files;
}

/// It has been through its file.
inline Model shop_of(const CatalogueFiles& files) {
  return Model::parse(blinds().with_catalogue(files.compile(blinds().shared_schema())).to_json());
}

inline Json ask(Configuration& configuration, const std::string& question,
                Query query = Query::complete) {
  return parse_json(configuration.ask(query, question).json);
}

}  // namespace conet::test
