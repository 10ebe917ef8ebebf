"""A club's standings, summed from game records with nothing of the site's but the rules."""

from collections import defaultdict
from fractions import Fraction


def standings_from(games):
    """`games` has, for each, its names by seat (None for a bot), its scores and its sides.

    Returns each name's score, games and wins.
    """
    shares, wins = defaultdict(list), defaultdict(int)
    for names, scores, sides in games:
        total = {seat: sum(scores[n] for n in side) for side in sides for seat in side}
        for side in sides:
            rest = [total[n] for n in total if n not in side]
            people = [total[n] for n in total if n not in side and names[n]]
            for name in [names[n] for n in side if names[n] and people]:
                own = total[side[0]]
                ahead = sum(Fraction((own > one) + (own >= one), 2) for one in people)
                shares[name].append(ahead / len(people))
                wins[name] += own > max(rest)
    return {
        name: (round(float(100 * (sum(own) + 5) / (len(own) + 10)), 1), len(own), wins[name])
        for name, own in shares.items()
    }
