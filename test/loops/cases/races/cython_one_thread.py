import cython
from cython.parallel import prange


def total(a: cython.double[:], n: cython.int):
    i: cython.int
    for i in prange(n, nogil=True, num_threads=1):  # expect: no-race
        a[0] += i
