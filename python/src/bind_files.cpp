// Inputs, safe writing and archives.
#include "bindings.hpp"
#include "conet/archive.hpp"

namespace conet::python {
namespace {

namespace fs = std::filesystem;

struct ArchiveJob {
  /// Absent to decompress.
  std::optional<CompressionLevel> level;
  unsigned threads;
  Input input;

  ArchiveSizes run(Sink& sink, const Monitor& monitor) const {
    const auto source = input.open();
    std::error_code unknown;
    std::uint64_t size = input.bytes ? input.bytes->size() : fs::file_size(input.path, unknown);
    if (unknown) size = 0;
    return level ? compress(*source, sink, {*level, threads, size}, monitor)
                 : decompress(*source, sink, {threads, size}, monitor);
  }
};

nb::bytes to_bytes(const ArchiveJob& job, nb::handle progress) {
  StringSink sink;
  watch(progress, [&](const Monitor& monitor) { job.run(sink, monitor); });
  return nb::bytes(sink.text.data(), sink.text.size());
}

void to_file(const ArchiveJob& job, const fs::path& output, bool force, nb::handle progress) {
  watch(progress, [&](const Monitor& monitor) {
    FileSink sink(output, force ? Overwrite::allow : Overwrite::refuse);
    sink.restrict_to(readers_of({job.input.path}));
    job.run(sink, monitor);
    monitor.throw_if_stopped();
    sink.commit();
  });
}

std::uint64_t test(const Input& input, unsigned threads, nb::handle progress) {
  return watched(progress, [&](const Monitor& monitor) {
    return test_archive(*input.open(), {.threads = threads}, monitor).original_bytes;
  });
}

}  // namespace

std::unique_ptr<Source> Input::open() const {
  if (bytes) return std::make_unique<MemorySource>(*bytes, path.string());
  return std::make_unique<FileSource>(path);
}

void bind_files(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Input>(module, "Input")
      .def(
          "__init__",
          [](Input* self, const fs::path& path, const std::optional<nb::bytes>& bytes,
             const std::string& encoding, char delimiter, std::uint64_t header_line,
             const std::string& sheet) {
            new (self) Input{path,
                             {},
                             {.encoding = encoding,
                              .delimiter = delimiter,
                              .header_line = header_line,
                              .sheet = sheet}};
            self->csv.on_note = [notes = self->notes](const std::string& note) {
              notes->push_back(note);
            };
            if (bytes) self->bytes.emplace(bytes->c_str(), bytes->size());
          },
          "path"_a, "content"_a.none(), "encoding"_a = "", "delimiter"_a = '\0',
          "header_line"_a = 0, "sheet"_a = "")
      .def("set_notation",
           [](Input& self, const std::string& decimal, const std::string& date_order) {
             if (self.csv.decimal.empty()) self.csv.decimal = decimal;
             if (self.csv.date_order.empty()) self.csv.date_order = date_order;
           })
      .def_prop_ro("notes", [](const Input& self) { return *self.notes; })
      .def_prop_ro("path", [](const Input& self) { return self.path; });
  module.def("readers_of", [](const std::vector<fs::path>& files) {
    const Readers readers = readers_of(files);
    return Audience(static_cast<int>(readers.scope), readers.group);
  });

  nb::enum_<CompressionLevel>(module, "Level")
      .value("fast", CompressionLevel::fast)
      .value("normal", CompressionLevel::normal)
      .value("best", CompressionLevel::best);
  module.attr("ARCHIVE_SUFFIX") = archive_suffix;
  nb::class_<ArchiveJob>(module, "ArchiveJob")
      .def(nb::init<std::optional<CompressionLevel>, unsigned, Input>(), "level"_a.none(),
           "threads"_a, "source"_a)
      .def("to_bytes", to_bytes, "progress"_a.none())
      .def("to_file", to_file, "output"_a, "force"_a, "progress"_a.none());
  module.def("test_archive", test, "source"_a, "threads"_a, "progress"_a.none());
}

}  // namespace conet::python
