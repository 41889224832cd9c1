"""Numbers, terms and the recorder: what every other layer builds on."""
