"""One module a framework: the only code that imports one. docs/architecture.md lists what an adapter defines.

Reproduction scripts copy the functions that they need from an adapter's source. So an adapter is plain top-level
functions and constants, and imports nothing of pytest-craft but names from `common`.
"""
