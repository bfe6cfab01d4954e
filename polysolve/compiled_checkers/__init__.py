"""The checkers that every solution of a report passes, compiled. They import no search."""
