"""Figures: `plot.draw` turns a `Plot` into a `Drawing`, which each format paints."""
