"""Readers of mapping tables and recorded calls from other projects. They parse, and never evaluate."""
