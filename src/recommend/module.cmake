conet_module(recommend ABOVE catalogue cells USES PkgConfig::highway)
