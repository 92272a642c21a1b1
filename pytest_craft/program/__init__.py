"""Tensors, programs and cases, with their JSON and source forms."""
