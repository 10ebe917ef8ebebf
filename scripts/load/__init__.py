"""Many people playing on real servers, and what `scripts/bench` measures about them.

`session`, `line`, `screen`, `player`, `table`, `crowd` and `entrant` only play; the rest measures.
"""
