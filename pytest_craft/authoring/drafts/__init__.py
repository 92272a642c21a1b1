"""Mappings drafted from documentation, and corrected by probing."""
