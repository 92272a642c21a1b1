"""A port that the user wrote, held against its source module by module."""
