"""Problem sets, lessons and exports."""
