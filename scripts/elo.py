"""The Elo that a match shows."""

import math


def elo(wins: int, draws: int, losses: int) -> tuple[float, float]:
    """The lead, and half the width of its 95% interval. One imagined draw keeps a clean sweep finite."""
    count = wins + draws + losses + 1
    points = (wins + (draws + 1) / 2) / count
    deviation = math.sqrt(((wins + (draws + 1) / 4) / count - points**2) / count)
    return 400 * math.log10(points / (1 - points)), 1.96 * 400 / math.log(10) * deviation / points / (1 - points)


def describe(wins: int, draws: int, losses: int) -> str:
    lead, error = elo(wins, draws, losses)
    return f"+{wins} ={draws} -{losses}, Elo {lead:+.0f} ±{error:.0f}"
