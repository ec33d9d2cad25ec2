conet_module(toolkit ABOVE learn sat)
