"""Whole models: checking a program node by node, and the ways to come by one."""
