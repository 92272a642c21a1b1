"""A user's function under a compiler of its own framework: it is compiled as it is written, and held to its eager runs."""
