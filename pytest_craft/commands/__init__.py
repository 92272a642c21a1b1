"""The subcommands of `pytest-craft`, one module each, with `configure(parser)` and `run(args)`."""
