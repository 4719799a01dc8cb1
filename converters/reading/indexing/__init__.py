"""Splits a source into units: the index, its entries, and the merging of its excerpts."""
