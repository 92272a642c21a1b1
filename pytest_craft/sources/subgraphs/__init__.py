"""SORT: mining the subgraphs that real models share, and testing them on inputs like the real ones."""
