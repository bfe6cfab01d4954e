"""Race: build the shape round a fixed single cube, against the clock."""
