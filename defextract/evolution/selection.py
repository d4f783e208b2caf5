"""The selection methods of the thesis (§3.2.2). Elitism is `Search.elite`, and goes with any of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from defextract.evolution.dice import dice
from defextract.evolution.loop import fitness_of
from defextract.scoring import Floats

_FLOOR = 0.01  # Sigma scaling goes negative two deviations below the mean.


def _fitnesses(individuals: list[Any]) -> Floats:
    return np.array([fitness_of(individual) for individual in individuals])


def _universal_sample(individuals: list[Any], k: int, expected: Floats) -> list[Any]:
    """One spin with k evenly spaced pointers: each count is within one of its expected value."""
    edges = np.cumsum(expected)
    pointers = (dice.random() + np.arange(k)) * edges[-1] / k
    return [individuals[at] for at in np.searchsorted(edges[:-1], pointers, "right").tolist()]


def roulette(individuals: list[Any], k: int) -> list[Any]:
    """k spins, in proportion to fitness. Negative fitness is first shifted up to zero."""
    shares = _fitnesses(individuals)
    shares -= min(shares.min(), 0)
    return dice.choices(individuals, shares.tolist() if shares.any() else None, k=k)


def sus(individuals: list[Any], k: int) -> list[Any]:
    """Stochastic universal sampling with sigma scaling: an expected value of 1 + (f - mean) / 2σ."""
    fitness = _fitnesses(individuals)
    spread = 2 * fitness.std() if np.ptp(fitness) else np.inf
    return _universal_sample(individuals, k, np.maximum(1 + (fitness - fitness.mean()) / spread, _FLOOR))


def cooling(generation: int) -> float:
    return max(0.99**generation, 0.01)


def boltzmann(
    individuals: list[Any], k: int, generation: int = 0, temperature: Callable[[int], float] = cooling
) -> list[Any]:
    """An expected value of e^(f/T) over its mean, where T is `temperature(generation)`."""
    fitness = _fitnesses(individuals)
    return _universal_sample(individuals, k, np.exp((fitness - fitness.max()) / temperature(generation)))


def rank(individuals: list[Any], k: int, most: float = 1.1) -> list[Any]:
    """Linear ranking: the best expects `most` copies and the worst 2 - `most`. Ties share their ranks."""
    _, group, sizes = np.unique(_fitnesses(individuals), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(sizes) - (sizes + 1) / 2)[group]
    return _universal_sample(individuals, k, 2 - most + 2 * (most - 1) * ranks / max(len(individuals) - 1, 1))


def tournament(individuals: list[Any], k: int, probability: float = 0.75, size: int = 2) -> list[Any]:
    """Of `size` individuals drawn at random, the fittest wins with this probability, otherwise the least fit."""
    fitness = [fitness_of(individual) for individual in individuals]
    draws = dice.choices(range(len(individuals)), k=k * size)
    return [
        individuals[(max if dice.random() < probability else min)(draws[at : at + size], key=fitness.__getitem__)]
        for at in range(0, len(draws), size)
    ]


SELECTIONS: dict[str, Callable[..., list[Any]]] = {
    method.__name__: method for method in (roulette, sus, boltzmann, rank, tournament)
}
