conet_module(circuit ABOVE schema USES PkgConfig::highway)
