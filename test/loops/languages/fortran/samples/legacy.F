#define LEN 20
C     As many old constructs as fit on a page.
      BLOCK DATA
      COMMON /C/ P(LEN), K
      DATA P /LEN*0./, K /4HAB'D/
      END
      REAL*8 FUNCTION F(N, A, S)                                        SEQ00010
      IMPLICIT REAL*8 (A-H, X), LOGICAL (L)
      CHARACTER*(*) S, T*4
      DIMENSION A(0:N, *), Q(5)
      COMMON /C/ M(21)
      EQUIVALENCE (Q(2), M(3))
      NAMELIST /G/ X, Y
      PARAMETER (I2 = 2**3)
      H(X) = X*X + 1.E0
C$OMP PARALLEL DO
C$OMP+PRIVATE(I)
      DO 10 J = 1, N
         DO 10 I = 0, N, I2
#ifdef FAST
            A(I, J) = 0
#else
	    IF (1.EQ.I .AND. L) A(I, J) =
     &         H(A(I, J))
#endif
   10 CONTINUE
      ENTRY E(N)
      DO 30, I = 1, 5
         READ (5, 40, END=50) (M(J), J = 1, I)
         WRITE (T, G)
         IF (Q(I)) 20, 30, 20
   20    GO TO (30, 50), I
   30 S(I:I) = T(1:1) // 'X'
   40 FORMAT (1H', I4)
      CALL OUT(*50, 2HOK)
   50 F = 0
      END
