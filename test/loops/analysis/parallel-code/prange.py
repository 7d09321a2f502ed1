import numba
import numpy as np
from numba import njit, prange
from cython.parallel import prange as cython_prange


@njit(parallel=True)
def scalar_sum(a):  # none
    s = 0.0
    for i in prange(len(a)):
        t = a[i] * 2
        s += t
    return s


@njit(parallel=True)
def whole_array_sum(a):  # none
    y = np.zeros(4)
    for i in prange(len(a)):
        y += a[i]
    return y


@njit(parallel=True)
def element_sum(a):  # proven: y
    y = np.zeros(4)
    for i in prange(len(a)):
        y[i % 4] += a[i]
    return y


@njit(parallel=True)
def greatest(a):  # none
    top = 0.0
    for i in prange(len(a)):
        top = max(top, a[i])
    return top


@njit(parallel=True)
def greatest_by_test(a):  # race: top
    top = 0.0
    for i in prange(len(a)):
        if a[i] > top:
            top = a[i]
    return top


@njit(parallel=True)
def appends(a):  # proven: kept
    kept = [0.0]
    for i in prange(len(a)):
        kept.append(a[i])
    return kept


@njit(parallel=True)
def counter_as_index(a):  # proven: k
    out = np.zeros(len(a))
    k = 0
    for i in prange(len(a)):
        out[k] = a[i]
        k += 1
    return out


@njit(parallel=True)
def slot_of_the_thread(a):  # not proven
    parts = np.zeros(numba.get_num_threads())
    for i in prange(len(a)):
        parts[numba.get_thread_id()] += a[i]
    return parts


@njit(parallel=True)
def own_scratch(a):  # none
    out = np.zeros(len(a))
    for i in prange(len(a)):
        row = np.zeros(3)
        row[0] = a[i]
        out[i] = row[0]
    return out


@njit
def not_parallel(a):  # none
    for i in prange(1, len(a)):
        a[i] = a[i - 1]


def cython_shift(a, n):  # proven: a
    for i in cython_prange(1, n, nogil=True, schedule="static"):
        a[i] = a[i - 1]


def cython_sum(a, n):  # none
    s = 0.0
    for i in cython_prange(n, nogil=True):
        s += a[i]
    return s
