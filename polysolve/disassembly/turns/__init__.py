"""Taking assemblies apart by quarter turns as well as slides."""
