conet_module(model EXCEPT model/load.cpp ABOVE recommend sweep)
conet_module(load FROM model/load.cpp ABOVE model xml)
