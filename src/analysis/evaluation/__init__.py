"""Splits, the engine, metrics, verdicts and the cache. Nothing here draws."""
