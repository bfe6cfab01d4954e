"""Words of memory that several threads' kernels use at once, and fetching memory ahead."""

from polysolve.native.jit import instruction

# Whoever acquires a word sees all that was written before it was released.
acquire = instruction("acquire")  # (array, index)
release = instruction("release")  # (array, index, value)
claim = instruction("claim")  # write the value if the word is 0, and say whether
prefetch = instruction("prefetch")  # (array, index)
