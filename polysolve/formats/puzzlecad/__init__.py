"""Models for puzzlecad, Aaron Siegel's OpenSCAD library of printable puzzles."""
