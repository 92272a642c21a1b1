"""Short functions of the kinds that compilers get wrong. docs/programs.md describes each kind."""
