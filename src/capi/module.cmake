conet_module(capi EXCEPT capi/planning.cpp ABOVE model)
conet_module(capiplan FROM capi/planning.cpp ABOVE plan)
