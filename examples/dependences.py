# Open this file in the editor, or run: tokenloop loops examples/dependences.py
import numpy as np
from numba import njit, prange


def running_total(a):
    for i in range(1, len(a)):  # carried: flow a, distance 1
        a[i] = a[i - 1] + a[i]


def reverse(a):
    for i in range(len(a) // 2):  # parallel
        a[i], a[-1 - i] = a[-1 - i], a[i]


def scale(source, target, factor):
    # The two may be views of one array.
    for i in range(len(source)):  # conditional: target and source do not overlap
        target[i] = factor * source[i]


def shift(n):
    a = np.arange(n)
    tail = a[1:]
    for i in range(n - 1):  # carried: flow, distance 1
        tail[i] = a[i]
    return a


def tables(n):
    own_rows = [[0] * n for _ in range(n)]
    for i in range(n):  # parallel
        own_rows[i][0] = i

    one_row = [[0] * n] * n
    for i in range(n):  # carried: output
        one_row[i][0] = i
    return own_rows, one_row


@njit(parallel=True)
def column_sums(rows):
    sums = np.zeros(rows.shape[1])
    for i in prange(rows.shape[0]):  # race none
        sums += rows[i]
    # Numba reduces a whole array, but not a slice of one.
    for i in prange(rows.shape[0]):  # race proven: sums
        sums[:] += rows[i]
    return sums
