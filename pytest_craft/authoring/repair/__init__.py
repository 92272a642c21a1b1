"""Repairing a binding that raises, without hiding a defect of the framework."""
