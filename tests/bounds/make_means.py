"""Prints means.csv: `bounded-mean` on lists of different losses, in 8000-digit arithmetic (mpmath).

It shares no method with the library. For n + 1 different knots x and D uniform on the simplex,
P(sum x_i D_i > u) is the divided difference of max(x - u, 0)^n (Curry and Schoenberg's B-spline).
"""

from math import prod

import mpmath as mp

mp.mp.dps = 8000
SCALE = 8192


def upper(count: int, power: int, beta: float) -> mp.mpf:
    """Loss i, from 1, is ((5003 i mod 8191) / 8192)^power, which a double holds exactly."""
    knots = [(5003 * i % 8191) ** power for i in range(1, count + 1)] + [SCALE**power]
    weights = [1 / mp.mpf(prod(x - y for y in knots if y != x)) for x in knots]
    low, high = 0, SCALE**power << 50
    while high - low > SCALE**power:
        middle = (low + high) // 2
        u = mp.ldexp(middle, -50)
        tail = sum(w * (x - u) ** count for x, w in zip(knots, weights, strict=True) if x > u)
        low, high = (middle, high) if tail > beta else (low, middle)
    return mp.ldexp(low, -50) / SCALE**power


if __name__ == "__main__":
    print("bound,samples,beta,power,lower,upper")
    cases = [(n, p, b) for n in (1, 2, 7, 60) for p in (1, 4) for b in (0.4, 0.01, 1e-12)]
    for count, power, beta in [*cases, (500, 4, 1e-30), (2000, 1, 0.01), (2000, 2, 1e-6)]:
        print(f"bounded-mean,{count},{beta!r},{power},,{mp.nstr(upper(count, power, beta), 18)}")
