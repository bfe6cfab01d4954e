"""Taking assemblies apart by slides. docs/disassembly.md has the definitions and the method."""
