#include "base/packing.hpp"

#include <zstd.h>

#include <boost/beast/core/detail/base64.hpp>
#include <memory>

#include "base/fail.hpp"

namespace conet {
namespace {

namespace base64 = boost::beast::detail::base64;

constexpr std::size_t planes = sizeof(std::uint32_t);
constexpr int compression_level = 7;

}  // namespace

std::string pack_numbers(std::span<const std::uint32_t> numbers) {
  std::vector<std::uint8_t> bytes(planes * numbers.size());
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      bytes[plane * numbers.size() + index] =
          static_cast<std::uint8_t>(numbers[index] >> (8 * plane));
    }
  }
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, compression_level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) fail("cannot pack data: {}", ZSTD_getErrorName(size));
  std::string text(base64::encoded_size(size), '\0');
  base64::encode(text.data(), frame.data(), size);
  return text;
}

std::vector<std::uint32_t> unpack_numbers(std::string_view text, std::size_t max_count) {
  std::string frame(text.size(), '\0');
  frame.resize(base64::decode(frame.data(), text.data(), text.size()).first);
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR || size % planes != 0 || size / planes > max_count) {
    fail("its packed data is damaged");
  }
  std::vector<std::uint8_t> bytes(size);
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
    fail("its packed data is damaged");
  }
  const std::size_t count = size / planes;
  std::vector<std::uint32_t> numbers(count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto plane = [&](std::size_t number) {
      return std::uint32_t{bytes[number * count + index]} << (8 * number);
    };
    numbers[index] = plane(0) | plane(1) | plane(2) | plane(3);
  }
  return numbers;
}

}  // namespace conet
