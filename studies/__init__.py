"""This book's own computations. Like any author's, they use only skewlab's public names."""
