"""Programs that are judged as one function, compiled against eager: they may write to memory and be called again."""
