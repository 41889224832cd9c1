"""Problem sets: a sheet, a key and a solution for every student."""
