"""Prints extremes.csv: the root-finding bounds at hard inputs, in 80-digit arithmetic (mpmath).

It shares no method with the library: the sums are incomplete beta functions from their continued
fraction (DLMF 8.17.22), and the equations keep their published form.
"""

from collections.abc import Callable
from itertools import count

import mpmath as mp

mp.mp.dps = 80
Ratio = Callable[[mp.mpf], mp.mpf]


def regularised_beta(a: int, b: int, x: mp.mpf) -> mp.mpf:
    if b == 0:
        return mp.mpf(0)
    if x > mp.mpf(a + 1) / (a + b + 2):
        return 1 - regularised_beta(b, a, 1 - x)
    fraction, c, d = mp.mpf(1), mp.mpf(1), mp.mpf(0)
    for step in count(1):
        j = step // 2
        top = -(a + j) * (a + b + j) if step % 2 else j * (b - j)
        term = x * top / ((a + step - 1) * (a + step))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
        if step % 2 == 0 and abs(c * d - 1) < 1e-45:
            break
    return x**a * (1 - x) ** b / (a * mp.beta(a, b) * fraction)


def ratio_of_sides(name: str, m: int, k: int, r: int, beta: mp.mpf) -> Ratio:
    """A function of the risk that exceeds 1 beyond the roots. `r` is the discards or the focus."""
    choose = mp.binomial(m, k)

    def ratio(e):
        def total(n):
            return regularised_beta(k + 1, n - k + 1, e) / e ** (k + 1)

        last = choose * (1 - e) ** (m - k)
        if name == "scenario-wait-and-judge":
            return beta / (m + 1) * total(m) / last
        if name == "scenario-compression":
            return beta * regularised_beta(k + 1, m - k, e) / (e * m * e**k * last)
        if name == "scenario-tuned":
            plain = regularised_beta(k + 1, m - k, e) / (e * m * e**k * last)
            focused = mp.binomial(r, k) / choose * (1 - e) ** (r - m)
            return beta * (19 * focused + plain) / 20
        if name == "scenario-two-sided":
            return beta * (total(m - 1) / (2 * m) + (total(4 * m) - total(m)) / (6 * m)) / last
        return beta / (mp.binomial(k, r) * regularised_beta(m - k, k + 1, 1 - e))

    return ratio


def root(ratio: Ratio, inside: mp.mpf, outside: mp.mpf) -> mp.mpf:
    """Between two log-odds; 0 or 1 if there is none."""

    def excess(odds):
        return mp.log(ratio(1 / (1 + mp.exp(-odds))))

    if excess(outside) < 0:
        return int(outside > 0)
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if excess(middle) < 0 else (inside, middle)
    return 1 / (1 + mp.exp(-mp.findroot(excess, (inside, outside), tol=1e-50, verify=False)))


def print_row(name: str, m: int, beta: float, k: int, r: int = 0) -> None:
    ratio = ratio_of_sides(name, m, k, r, mp.mpf(beta))
    centre = mp.log(mp.mpf(2 * k + 1) / (2 * (m - k) + 1))
    start = centre - 3 / mp.sqrt(k + 1) if name == "hold-out" else centre
    upper = root(ratio, start, mp.mpf(60)) if k < m else 1
    lower = mp.nstr(root(ratio, centre, mp.mpf(-60)), 22) if name.endswith("sided") else ""
    counts = {
        "hold-out": f",,,{k},",
        "scenario-discarding": f",{k - r + 1},{r},,",
        "scenario-tuned": f"{k},,,,{r}",
    }
    print(f"{name},{m},{beta!r},{counts.get(name, f'{k},,,,')},{lower},{mp.nstr(upper, 22)}")


if __name__ == "__main__":
    print("bound,samples,beta,support,dimension,discarded,errors,focus,lower,upper")
    for m, k, beta in [
        (1, 0, 0.49),
        (2, 1, 1e-6),
        (19, 9, 0.9),
        (40, 20, 1e-30),
        (10**4, 300, 1e-300),
        (10**6, 1, 1e-30),
        (10**6, 500_000, 0.01),
        (10**9, 0, 0.01),
        (10**9, 3, 1e-30),
        (10**9, 10**5, 1e-300),
        (10**9, 5 * 10**8, 1e-30),
        (10**9, 7 * 10**7, 0.01),
        (10**9, 10**9 - 50, 1e-30),
        (10**9, 10**9 - 1, 0.4),
        (10**12, 17, 1e-6),
        (10**12, 3 * 10**11, 1e-12),
    ]:
        for name in ["scenario-wait-and-judge", "scenario-compression", "scenario-two-sided"]:
            print_row(name, m, beta, k)
        print_row("hold-out", m, beta, k)
        print_row("scenario-discarding", m, beta, k, r=k // 3)
        for focus in sorted({k // 2, (k + 3 * m) // 4}):
            print_row("scenario-tuned", m, beta, k, r=focus)
    for m in [1, 10**9]:
        print_row("scenario-two-sided", m, 0.01, m)
