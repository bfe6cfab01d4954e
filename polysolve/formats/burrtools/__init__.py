"""BurrTools' .xmpuzzle files: XML with a list of shapes, and problems that point into it."""
