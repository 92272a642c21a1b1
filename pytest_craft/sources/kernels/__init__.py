"""A user's kernel as an operator: its constraints come from its examples, and its reference from its definition."""
