"""Programs of several calls: running them, judging them node by node, and making them smaller."""
