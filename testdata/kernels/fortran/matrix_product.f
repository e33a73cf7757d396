! A matrix product in fixed form, with labelled loops and a common block.
      SUBROUTINE KERNEL(N, A, B, C, LD)
      DOUBLE PRECISION A(LD,*), B(LD,*), C(LD,*), ALPHA
      COMMON /SCALE/ ALPHA
      DO 20 J = 1, N
        DO 20 I = 1, N
          DO 10 K = 1, N
            C(I,J) = C(I,J)
     &        + ALPHA * A(I,K) * B(K,J)
   10     CONTINUE
   20 CONTINUE
      END

      PROGRAM MAIN
      DOUBLE PRECISION A(6,6), B(6,6), C(6,6), ALPHA
      COMMON /SCALE/ ALPHA
      ALPHA = 0.3D0
      DO 30 J = 1, 6
        DO 30 I = 1, 6
          A(I,J) = I / 7D0 - J
          B(I,J) = J / 3D0 + I
          C(I,J) = 1
   30 CONTINUE
      CALL KERNEL(0, A, B, C, 6)
      CALL KERNEL(5, A, B, C, 6)
      PRINT *, C
      END
