find_package(ZLIB REQUIRED)
# Choices are read with these too, so they are part of the runtime library.
conet_module(cells FROM table/cells ABOVE schema)
conet_module(table EXCEPT table/cells ABOVE cells
  USES CSV::csv PkgConfig::libarchive pugixml::pugixml ZLIB::ZLIB)
