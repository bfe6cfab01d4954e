"""The constants that choose among the engines. None can change an answer.

Costs are seconds on an EPYC with AVX2; `python -m benchmarks.fit` prints the fitted ones. They are
a first guess: before a long count, the planner times the likeliest engines on the puzzle at hand.
"""

# Fitted costs
SWEEP_STEP = 7.5e-9
SWEEP_TABLE = 1e-9  # for each table past those of a lean sweep
SLICED_NODE = 19e-9
SLICED_UNIT = 2.1e-9  # for a batch, and each item of each candidate
BITSET_NODE = 55e-9
BITSET_VECTOR = 0.58e-9  # for each row that a node reads
MEMO_STEP = 42e-9

# Rougher costs
ROOT_VECTOR = 0.77e-9  # for each vector that a node of `bitset` reads before any packing
TRAIL = 100e-9  # to tally a solution by its position
TRAILS_SLOWNESS = 1.2  # of a search that keeps trails
FLOWS_SLOWNESS, STARVED_FLOWS = 1.5, 4  # over the memo alone, with memory enough and without
WIDE_VECTORS = 0.6  # of the costs of `sliced` and `bitset`, on a processor with AVX-512

# Planning. A count has to be estimated at so many seconds for each of these to be worth its cost.
WORTH_THREADS = 0.002
WORTH_A_SECOND_PIVOT = 0.01
WORTH_A_RIVAL = 0.02
WORTH_PLANNING = 0.08
WORTH_TIMING = 0.25
WORTH_A_PROOF = 1.0  # if the sample saw no solution
WORTH_GOING_ALONE = 5.0  # of a count by position: to try `halves` on one position
FEW_POSITIONS = 128  # or orbits of them; with more, that is not tried
MOST_TALLIED = 10**6  # solutions of a position; more go alone, if tallying them would be dear
SAMPLE_SHARE = 0.0005  # of the search's time, for each sample
SAMPLE_SECONDS = (0.0005, 0.05)  # the least and the most for one
TIMING_SHARE, LONGEST_TIMING = 0.01, 0.2  # of the search's time, and seconds, for each engine
CLEARLY = 0.7  # samples are noisy, so the favourite gives way only to a price this much lower
TIMED_WITHIN = 4  # times the best price; a dearer engine is not worth timing
HOPELESS = 4  # times the best price; after one order so dear, no other is tried
OVERDUE = 3  # times its price, after which a search is reconsidered
SECOND_THOUGHTS = 0.03  # of the time spent, for each sample then

# Trials. A share is of the time that the best other way is expected to take.
MOST_PATIENCE = 3600.0  # seconds; a longer time counts as this one
BLIND_PATIENCE = 3.0  # the same, if a few solutions are enough, but the samples have met none
LUCKY_SECONDS = 0.2  # that an engine that lists then has, before all else
LIMITS_AT_STAKE = 5  # time limits; a longer time counts as so many
HEAD_START, HEAD_SHARE = 0.01, 0.03  # the memo's first seconds, and their greatest share
FIRST_LOOK = 0.003  # seconds of the memo's before any sample, if there are few sets of pieces
SHORTEST_TRIAL = 0.002  # seconds; a shorter one would not repay its set-up
MEMO_SHARE = 0.01  # before it has to show progress
FEW_SETS_SHARE = 0.25  # the same, if the unused pieces can be in few ways
FEW_SETS = 1_000
MEMO_GROWTH = 1.5  # its solutions grow as its time to this power, since it knows ever more
HALVES_SHARE = 0.08  # for its first phase
SHORTEST_HALVES = 0.003  # seconds; the same as SHORTEST_TRIAL, for its larger set-up
FEWEST_LABELS = 10  # with fewer different pieces, the memo does as well
NARROW = 8  # a sweep that costs this many times the best search is too wide for `halves`
