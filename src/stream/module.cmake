conet_module(stream ABOVE table model)
