"""Findings, tables, figures and output formats. Nothing here fits a model."""
