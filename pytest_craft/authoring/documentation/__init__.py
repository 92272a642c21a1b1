"""What an API documents about its parameters, from its docstring or its official page."""
