"""Working that several kinds share."""
