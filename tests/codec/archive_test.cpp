#include <zstd.h>

#include <atomic>

#include "codec/container.hpp"
#include "codec/table/table_codec.hpp"
#include "support/fixtures.hpp"
#include "tables.hpp"

namespace conet::test {
namespace {

constexpr std::array levels{CompressionLevel::fast, CompressionLevel::normal,
                            CompressionLevel::best};

std::size_t zstd_size(std::string_view bytes) {
  std::string out(ZSTD_compressBound(bytes.size()), '\0');
  return ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 19);
}

std::string golden(const std::string& name) {
  return file_text(source_path("tests/golden/" + name));
}

/// Three blocks that take little time to compress.
std::string long_file() {
  Random random(5);
  const std::string part = random_bytes(random, 300'000, "0123456789abcdefghij");
  std::string text;
  while (text.size() < 2 * codec::max_block_bytes) text += part + "\n";
  return text;
}

TEST(Archive, RestoresOddFiles) {
  using namespace std::string_literals;
  for (const std::string& text :
       {""s, "\n"s, ","s, "a"s, "\""s, "a,b"s, "a,b\n1,2\n1,2\n1,2\n\"open"s, "\r\r\r\r\r"s,
        "\xFF\xFE"s + "a\0,\0b\0\r\0\n\0"s, std::string(5000, ','), std::string(5000, '\n'),
        std::string(5000, '\0'), std::string(70'000, ',') + "\n\n\n\n"}) {
    for (const CompressionLevel level : levels) EXPECT_EQ(unpacked(packed(text, {level})), text);
  }
}

TEST(Archive, RestoresRandomTables) {
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    Random random(seed);
    const std::size_t columns = 1 + random.below(seed % 10 == 0 ? 300 : 12);
    const std::string text = random_table(random, 1 + random.below(4000 / columns), columns);
    ASSERT_TRUE(unpacked(packed(text, {levels[seed % 3]})) == text) << "seed " << seed;
  }
}

TEST(Archive, RestoresSoupsOfSpecialBytes) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const std::string text = random_bytes(random, random.below(600), ",,,\n\r\";a019.-\1\4\5");
    ASSERT_TRUE(unpacked(packed(text)) == text) << "seed " << seed;
  }
}

TEST(Archive, RestoresTablesUnderAnyPlan) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const std::string text = random_table(random, 300, 8);
    EXPECT_TRUE(codec::decode_table(encode_with_random_plan(random, text), text.size(), {}) == text)
        << "seed " << seed;
  }
}

TEST(Archive, IsTheSameOnAnyNumberOfThreads) {
  Random random(1);
  const std::string table = random_table(random, 3000, 14);
  EXPECT_TRUE(packed(table, {.threads = 1}) == packed(table, {.threads = 4}));
}

TEST(Archive, SpansBlocksThatReferToEachOther) {
  const std::string text = long_file();
  const std::string archive = packed(text, {CompressionLevel::fast, 1});
  EXPECT_TRUE(archive == packed(text, {CompressionLevel::fast, 4}));
  EXPECT_TRUE(unpacked(archive) == text);
  // The part that repeats is stored once, and not once a block.
  EXPECT_LT(archive.size(), 300'000);
}

TEST(Archive, ComesCloseToTheEntropyOfAKnownSource) {
  constexpr int rows = 20'000;
  Random random(2);
  std::string text = "id,engine,trim,badge\n";
  for (int row = 0; row < rows; ++row) {
    const std::uint64_t engine = random.below(8);
    const std::uint64_t trim = engine + random.below(2);
    text += std::to_string(row) + ",e" + std::to_string(engine) + ",t" + std::to_string(trim) +
            "," + std::to_string(engine * trim % 5) + "\n";
  }
  EXPECT_LT(packed(text).size(), rows * 4 / 8 + 250);
}

TEST(Archive, CostsLittleMoreThanTheGeneralCompressorAlone) {
  Random random(3);
  std::string tokens;
  for (int row = 0; row < 2000; ++row)
    tokens += random_bytes(random, 20, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef") + ",x\n";
  const std::string noise = random_bytes(random, 20'000);
  for (const std::string& text :
       {noise, noise + noise, tokens, tokens + tokens, file_text(source_path("LICENSE"))}) {
    EXPECT_LE(packed(text).size(), zstd_size(text) * 101 / 100 + 64);
  }
}

TEST(Archive, MeetsItsSizesOnRealTables) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, most] :
       {std::pair{"renault/medium.csv", 19'800}, {"tables/mushroom.csv", 13'500}}) {
    const std::string text = file_text(data_path(name));
    const std::string archive = packed(text);
    EXPECT_LE(archive.size(), most) << name;
    EXPECT_TRUE(unpacked(archive) == text) << name;
  }
}

TEST(Archive, OpensArchivesThatWereJoined) {
  EXPECT_EQ(unpacked(packed("one\n") + packed("") + packed("two\n")), "one\ntwo\n");
}

TEST(Archive, CountsItsBytes) {
  const std::string archive = packed("a,b\n1,2\n");
  MemorySource source(archive);
  const ArchiveSizes sizes = test_archive(source);
  EXPECT_EQ(sizes.original_bytes, 8);
  EXPECT_EQ(sizes.archive_bytes, archive.size());
}

TEST(Archive, StopsWhenTold) {
  const std::atomic stop = true;
  MemorySource source("a,b\n");
  StringSink sink;
  EXPECT_THROW(compress(source, sink, {}, {.stop = &stop}), Cancelled);
}

// These were written by version 1 of the format, and are never written again.
TEST(GoldenArchive, StillOpens) {
  const std::string table = golden("table_v1.csv");
  EXPECT_TRUE(unpacked(golden("table_v1.csv.cnz")) == table);
  // A block each: a plan with every feature and option; the cells as plain text; the cells twice,
  // by column through Zstandard; the general method; and stored bytes.
  EXPECT_TRUE(unpacked(golden("methods_v1.cnz")) ==
              table + table + table + table + table + "stored");
}

TEST(DamagedArchive, IsRefusedWhereverItIsCut) {
  Random random(4);
  const std::string archive = packed(random_table(random, 40, 4));
  for (std::size_t size = 1; size < archive.size(); ++size) {
    EXPECT_THAT([&] { unpacked(archive.substr(0, size)); },
                fails_with("test.cnz: the archive is cut short"));
  }
}

TEST(DamagedArchive, IsRefusedWhicheverBitIsFlipped) {
  Random random(4);
  const std::string archive = packed(random_table(random, 40, 4));
  for (std::size_t bit = 0; bit < 8 * archive.size(); ++bit) {
    std::string damaged = archive;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    EXPECT_THROW(unpacked(damaged), Error) << "bit " << bit;
  }
}

TEST(DamagedArchive, IsRefusedWithoutOneOfItsBlocks) {
  const std::string archive = packed(long_file(), {CompressionLevel::fast});
  MemorySource source(archive);
  codec::FrameReader reader(source);
  std::vector<std::size_t> ends;
  for (codec::Frame frame; reader.read(frame);) ends.push_back(reader.bytes_read());
  ASSERT_EQ(ends.size(), 3);
  EXPECT_THAT([&] { unpacked(archive.substr(0, ends[1])); }, fails_with("cut short"));
  EXPECT_THAT([&] { unpacked(archive.substr(0, ends[0]) + archive.substr(ends[1])); },
              fails_with("damaged"));
}

TEST(DamagedArchive, NamesWhatElseIsWrong) {
  std::string newer = packed("x");
  newer[4] = 2;
  EXPECT_THAT([&] { unpacked(newer); }, fails_with("needs a newer conet"));
  EXPECT_THAT([] { unpacked("a,b\n1,2\n"); }, fails_with("not a conet archive"));
  EXPECT_THAT([] { unpacked(""); }, fails_with("not a conet archive"));
  EXPECT_THAT([] { unpacked(packed("x") + "more"); }, fails_with("followed by other bytes"));
}

// The checksums stop accidents before the table decoder sees them, so it is tried without them.
TEST(DamagedTable, GivesAnErrorOrBytesOfTheRightSize) {
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const std::string text = random_table(random, 200, 6);
    const codec::PackedBlock block = codec::pack_block(text, {}, CompressionLevel::fast, {});
    for (int attempt = 0; attempt < 20; ++attempt) {
      codec::PackedBlock damaged = block;
      damaged.payload[random.below(block.payload.size())] = static_cast<char>(random.below(256));
      try {
        EXPECT_EQ(codec::unpack_block(damaged, text.size(), {}, {}).size(), text.size());
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace conet::test
