"""Timings against the targets in docs/performance.md. Run them with `make bench`."""
