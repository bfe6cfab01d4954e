"""The games in a browser: presentation only. Serving needs the `play` extra."""
