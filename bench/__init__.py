"""Benchmarks: `./run bench` runs the suites and writes docs/performance.md."""
