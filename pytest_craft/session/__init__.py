"""The part of the plugin that is imported only when a run selects generated items."""
