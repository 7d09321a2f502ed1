import numpy as np
import numba
from numba import njit, prange, jit
import numba as nb

@njit(parallel=True)
def slice_red(a):  # proven
    y = np.zeros(4)
    for i in prange(a.shape[0]):
        y[:] += a[i]
    return y

@njit(parallel=True)
def mod_red(a):  # proven
    y = np.zeros(4)
    for i in prange(a.shape[0]):
        y[i % 4] += a[i]
    return y

@njit(parallel=True)
def view_red(a):  # none
    y = np.zeros((4, 4))
    t = y[:]
    for i in prange(a.shape[0]):
        t += a[i]
    return y

@nb.njit(parallel=True)
def inner_prange(a):  # none
    for i in nb.prange(a.shape[0]):
        for j in nb.prange(1, a.shape[1]):
            a[i, j] = a[i, j - 1]

@njit(parallel=True)
def inner_only(a):  # proven
    for i in range(a.shape[0]):
        for j in prange(1, a.shape[1]):
            a[i, j] = a[i, j - 1]

@njit(parallel=True)
def spelled(a):  # none
    s = 0.0
    for i in prange(a.shape[0]):
        s = s + a[i]
    return s

@njit(parallel=True)
def divides(a):  # none
    s = 1.0
    for i in prange(a.shape[0]):
        s /= a[i]
    return s

@njit(parallel=True)
def mixed(a):  # wrong-clause
    s = 1.0
    for i in prange(a.shape[0]):
        s += a[i]
        s *= 2
    return s

@njit(parallel=True)
def last_value(a):  # lost-private
    t = 0.0
    for i in prange(a.shape[0]):
        t = a[i]
    return t

@njit(parallel=True)
def flag(a):  # lost-private
    found = False
    for i in prange(a.shape[0]):
        if a[i] > 0:
            found = True
    return found

@njit(parallel=True)
def scratch(a, out):  # proven
    t = np.empty(3)
    for i in prange(a.shape[0]):
        t[0] = a[i]
        out[i] = t[0]

@njit(parallel=True)
def dicts(a, d):  # race
    for i in prange(a.shape[0]):
        d[a[i]] = i

@njit(parallel=True)
def with_break(a):  # not proven
    for i in prange(1, a.shape[0]):
        if a[i] < 0:
            break
        a[i] = a[i - 1]

def plain(a):  # none
    for i in prange(1, a.shape[0]):
        a[i] = a[i - 1]

import cython
import cython.parallel as cp

def cy_last(x: cython.double[:]):  # none
    i: cython.Py_ssize_t
    t: cython.double = 0
    for i in cp.prange(x.shape[0], nogil=True):
        t = x[i]
    return t

def cy_spelled(x: cython.double[:]):  # race
    i: cython.Py_ssize_t
    t: cython.double = 0
    for i in cp.prange(x.shape[0], nogil=True):
        t = t + x[i]
    return t

def cy_gil(x: cython.double[:], out: cython.double[:]):  # not proven
    i: cython.Py_ssize_t
    for i in cp.prange(x.shape[0], nogil=True):
        with cython.gil:
            out[0] += x[i]

def cy_tid(x: cython.double[:], out: cython.double[:]):  # none
    i: cython.Py_ssize_t
    for i in cp.prange(x.shape[0], nogil=True):
        out[cp.threadid()] += x[i]
