"""A user's function under a compiler: it is compiled as it is written, and held to its eager runs."""
