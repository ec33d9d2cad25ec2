conet_module(recommend ABOVE catalogue USES PkgConfig::highway)
