// Draws synthetic orders by a Forward Sweep (Algorithm 1) that gives each attribute its best value,
// or with a small chance another. Its children then follow the value that it really got.
#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "conet/csv.hpp"
#include "conet/generate.hpp"
#include "conet/sweep.hpp"

namespace conet {
namespace {

/// Each block has its own stream of random numbers, so threads do not change the result.
constexpr std::uint64_t block_orders = 1'024;

class OrderSampler {
 public:
  OrderSampler(const CoNet& net, const HistoryShape& shape) : compiled_(net), shape_(shape) {
    if (shape.orders > limits::generated_orders) {
      fail("a synthetic history has at most {} orders", with_commas(limits::generated_orders));
    }
    const double root_noise = shape.root_noise.value_or(shape.noise);
    for (const double noise : {shape.noise, root_noise}) {
      if (!(noise >= 0 && noise <= 1)) fail("noise is a chance, from 0 to 1");
    }
    for (const RuleTable& table : net.tables()) {
      noise_.push_back(table.parents.empty() ? root_noise : shape.noise);
    }
  }

  [[nodiscard]] std::size_t blocks() const {
    return (shape_.orders + block_orders - 1) / block_orders;
  }

  /// Shows `use` the position and values of each order of the block.
  template <typename Use>
  void draw(std::size_t block, const Use& use) const {
    const Schema& schema = compiled_.net().schema();
    Random random(shape_.seed, block + 1);
    const std::function pick = [&](AttributeId attribute, ValueId best) {
      const std::size_t size = schema.domain_size(attribute);
      if (size == 1 || !random.chance(noise_[attribute])) return best;
      return static_cast<ValueId>((best + 1 + random.below(size - 1)) % size);
    };
    Sweeper sweeper(compiled_);
    Row row(schema.size());
    const std::uint64_t end = std::min(shape_.orders, (block + 1) * block_orders);
    for (std::uint64_t order = block * block_orders; order < end; ++order) {
      std::fill(row.begin(), row.end(), open_value);
      if (!sweeper.forward_sweep(row, pick)) {
        fail("no history can be drawn from this net: {}",
             describe(sweeper.explain_stuck(row), schema));
      }
      use(order, row);
    }
  }

 private:
  CompiledNet compiled_;
  HistoryShape shape_;
  std::vector<double> noise_;
};

/// The cell, and the comma or line end after it.
std::string cell_of(std::string_view text, AttributeId attribute, const Schema& schema) {
  std::string cell;
  append_csv_cell(cell, text);
  return cell + (attribute + std::size_t{1} == schema.size() ? '\n' : ',');
}

}  // namespace

Table generate_history(const CoNet& net, const HistoryShape& shape) {
  const OrderSampler sampler(net, shape);
  Table table(net.shared_schema(), shape.orders);
  const auto draw = [&](std::size_t block) {
    sampler.draw(block, [&](std::size_t order, RowView row) { table.set_row(order, row); });
  };
  with_threads(shape.threads, [&] { parallel_for(sampler.blocks(), draw); });
  return table;
}

void write_history(const CoNet& net, const HistoryShape& shape, Sink& sink,
                   const Monitor& monitor) {
  const OrderSampler sampler(net, shape);
  const Schema& schema = net.schema();
  std::string header;
  std::vector<std::vector<std::string>> cells(schema.size());
  for (const AttributeId attribute : schema.ids()) {
    header += cell_of(schema.name(attribute), attribute, schema);
    for (const std::string& value : schema.attributes()[attribute].values) {
      cells[attribute].push_back(cell_of(value, attribute, schema));
    }
  }
  sink.write(header);

  struct Slot {
    std::size_t block = 0;
    std::string text;
  };
  // Two for each thread, so that it can draw one block while another waits to be written.
  std::vector<Slot> slots(2 * available_threads());
  std::size_t next_block = 0;
  const auto start = [&](std::size_t slot) {
    slots[slot].block = next_block;
    return next_block++ < sampler.blocks();
  };
  const auto draw = [&](std::size_t slot) {
    std::string& text = slots[slot].text;
    text.clear();
    sampler.draw(slots[slot].block, [&](std::size_t, RowView row) {
      for (const AttributeId attribute : schema.ids()) text += cells[attribute][row[attribute]];
    });
  };
  const auto write = [&](std::size_t slot) {
    monitor.report("drawing orders", static_cast<double>(slots[slot].block) / sampler.blocks());
    sink.write(slots[slot].text);
  };
  with_threads(shape.threads, [&] { run_pipeline(slots.size(), start, draw, write); });
}

}  // namespace conet
