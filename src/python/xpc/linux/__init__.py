"""Full-system Linux: its kernel, its boot, and the runs from its checkpoint."""
