find_package(ZLIB REQUIRED)
# Choices are read with these too, so they are part of the runtime library.
conet_module(cells FROM table/cells ABOVE schema)
conet_module(table EXCEPT table/cells table/stream ABOVE cells
  USES CSV::csv PkgConfig::libarchive pugixml::pugixml ZLIB::ZLIB)
conet_module(stream FROM table/stream ABOVE table model)
