"""Vectors and matrices over the six accelerations, as tuples, which compiled code keeps in registers."""

from agentchat.flight.compiled import Floats, helper

Six = tuple[float, float, float, float, float, float]
Matrix = tuple[Six, Six, Six, Six, Six, Six]  # by rows


@helper
def read(field: Floats) -> Six:
    return (field[0], field[1], field[2], field[3], field[4], field[5])


@helper
def write(field: Floats, a: Six) -> None:
    field[0], field[1], field[2], field[3], field[4], field[5] = a


@helper
def scaled(a: Six, factor: float) -> Six:
    return (a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor, a[4] * factor, a[5] * factor)


@helper
def plus(a: Six, b: Six) -> Six:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5])


@helper
def moved(a: Six, b: Six, distance: float) -> Six:
    return plus(a, scaled(b, distance))


@helper
def dot(a: Six, b: Six, start: float) -> float:
    """Added to `start` term by term."""
    return start + a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5]


@helper
def diagonal(value: float) -> Matrix:
    return (
        (value, 0.0, 0.0, 0.0, 0.0, 0.0),
        (0.0, value, 0.0, 0.0, 0.0, 0.0),
        (0.0, 0.0, value, 0.0, 0.0, 0.0),
        (0.0, 0.0, 0.0, value, 0.0, 0.0),
        (0.0, 0.0, 0.0, 0.0, value, 0.0),
        (0.0, 0.0, 0.0, 0.0, 0.0, value),
    )


@helper
def plus_outer(rows: Matrix, a: Six, b: Six) -> Matrix:
    """Row i gains b times a[i]."""
    return (
        moved(rows[0], b, a[0]),
        moved(rows[1], b, a[1]),
        moved(rows[2], b, a[2]),
        moved(rows[3], b, a[3]),
        moved(rows[4], b, a[4]),
        moved(rows[5], b, a[5]),
    )


@helper
def _eliminate(rows: Matrix, vector: Six, pivot: int) -> tuple[Matrix, Six, Six, float, float]:
    """Takes one unknown out of the later rows. Also gives the pivot's row, its side, and its inverse."""
    row, inverse = rows[pivot], 1 / max(rows[pivot][pivot], 1e-12)
    factors = scaled(row, -inverse)
    return plus_outer(rows, factors, row), moved(vector, factors, vector[pivot]), row, vector[pivot], inverse


@helper
def solved(rows: Matrix, vector: Six) -> Six:
    """By Gaussian elimination. The matrix is symmetric and positive definite, so it needs no pivoting."""
    rows, vector, a, x0, over_a = _eliminate(rows, vector, 0)
    rows, vector, b, x1, over_b = _eliminate(rows, vector, 1)
    rows, vector, c, x2, over_c = _eliminate(rows, vector, 2)
    rows, vector, d, x3, over_d = _eliminate(rows, vector, 3)
    rows, vector, e, x4, over_e = _eliminate(rows, vector, 4)
    rows, vector, _, x5, over_f = _eliminate(rows, vector, 5)
    x5 *= over_f
    x4 = (x4 - e[5] * x5) * over_e
    x3 = (x3 - d[4] * x4 - d[5] * x5) * over_d
    x2 = (x2 - c[3] * x3 - c[4] * x4 - c[5] * x5) * over_c
    x1 = (x1 - b[2] * x2 - b[3] * x3 - b[4] * x4 - b[5] * x5) * over_b
    x0 = (x0 - a[1] * x1 - a[2] * x2 - a[3] * x3 - a[4] * x4 - a[5] * x5) * over_a
    return (x0, x1, x2, x3, x4, x5)
