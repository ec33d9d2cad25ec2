"""Other people's methods, which the suites run beside conet."""
