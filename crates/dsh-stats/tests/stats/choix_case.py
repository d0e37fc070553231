"""Prints the ratings that rating.rs expects. Needs choix."""

import math

import choix

# First player, second player, the first one's wins, ties, its losses.
RECORDS = [(0, 1, 7, 2, 3), (0, 2, 4, 0, 0), (1, 2, 5, 1, 2), (1, 3, 0, 0, 2), (2, 3, 1, 3, 6)]

# choix knows no ties, so every game counts twice and a tie is one win each.
games = []
for a, b, wins, ties, losses in RECORDS:
    games += [(a, b)] * (2 * wins + ties) + [(b, a)] * (2 * losses + ties)
strengths = choix.opt_pairwise(4, games, alpha=2 * 0.125, tol=1e-12)
print([round(1000 + 400 * float(s) / math.log(10), 3) for s in strengths])
