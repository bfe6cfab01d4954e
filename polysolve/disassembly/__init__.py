"""Taking assemblies apart. docs/disassembly.md and docs/turns.md have the terms and the methods."""
