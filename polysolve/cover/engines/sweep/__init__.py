"""The first-empty-cell engines: `layout` has their tables, `search` and `memo` count."""
