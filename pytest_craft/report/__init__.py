"""What a run tells its user: failure text, the closing summary and the report folder."""
