"""Figures, drawn as SVG in one style."""
