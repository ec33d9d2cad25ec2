# Writes OUTPUT, a C++ file that defines embedded_files() as the content of FILES.
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"server/embedded_files.hpp\"

std::span<const conet::server::EmbeddedFile> conet::server::embedded_files() {
  static constexpr EmbeddedFile files[]{
${entries}  };
  return files;
}
")
