"""Dataset specs, sources, reading and cleaning."""
