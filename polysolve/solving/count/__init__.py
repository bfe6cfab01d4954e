"""Count solutions. `driver` runs the `tasks` of a count, whose `terms` each have a `plan`.

A plan chooses by `prices`, and `trials` try the engines that no sample can price. `positions`
counts by position, with `trails` and `flows`.
"""
