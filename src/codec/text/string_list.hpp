#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace conet::codec {

inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

/// Short strings, end to end in one buffer.
class StringList {
 public:
  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t bytes() const { return text_.size(); }
  std::string_view operator[](std::size_t index) const {
    return {text_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }

  void push_back(std::string_view item) {
    text_ += item;
    starts_.push_back(static_cast<std::uint32_t>(text_.size()));
  }

  bool operator==(const StringList&) const = default;

 private:
  std::string text_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace conet::codec
