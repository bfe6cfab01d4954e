"""From a puzzle to an exact cover: orientations, placements and symmetries."""
