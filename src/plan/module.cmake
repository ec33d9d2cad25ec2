conet_module(plan ABOVE stream compile)
