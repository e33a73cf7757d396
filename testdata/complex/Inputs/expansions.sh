# Links a C file with the expansions of Weft and of mlir-opt, as ./expansions:
#     expansions.sh WEFTC FILE.c
# Each is `void OWNER_NAME_TYPE(T a, T b, T c, T d, int n, T out[2])`, for a + bi and c + di.
set -euo pipefail

define() { # owner name type
    local c="complex<$3>" body suffix=${3/f32/f}
    case $2 in
        abs | angle) body="%m = complex.$2 %z : $c  %r = complex.create %m, %zero : $c" ;;
        mul | div | pow | atan2) body="%r = complex.$2 %z, %w : $c" ;;
        powi) body="%r = complex.powi %z, %n : $c, i32" ;;
        sinh | cosh | a*)
            echo "func.func private @c$2${suffix/f64/}($c) -> $c"
            body="%r = func.call @c$2${suffix/f64/}(%z) : ($c) -> $c" ;;
        *) body="%r = complex.$2 %z : $c" ;;
    esac
    echo "func.func @$1_$2_$3(%a: $3, %b: $3, %c: $3, %d: $3, %n: i32, %out: !llvm.ptr) {
        %zero = arith.constant 0.0 : $3
        %z = complex.create %a, %b : $c  %w = complex.create %c, %d : $c
        $body
        %re = complex.re %r : $c  %im = complex.im %r : $c
        %next = llvm.getelementptr %out[1] : (!llvm.ptr) -> !llvm.ptr, $3
        llvm.store %re, %out : $3, !llvm.ptr  llvm.store %im, %next : $3, !llvm.ptr
        return }"
}

module() { # owner name...
    for name in "${@:2}"; do define "$1" "$name" f32 && define "$1" "$name" f64; done
}

# Both take real functions from libm: --convert-to-llvm would turn expm1(x) into exp(x) - 1.
# The libm pass refuses copysign.
native() {
    sed -E 's/math.copysign (%[^ ]+, %[^ ]+) : (f..)/llvm.intr.copysign(\1) : (\2, \2) -> \2/' |
        mlir-opt-22 --convert-math-to-libm --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts |
        mlir-translate-22 --mlir-to-llvmir -o "$1"
}

ops=(mul div abs angle sign sqrt rsqrt exp expm1 log log1p pow powi sin cos tan tanh atan2)
module weft "${ops[@]}" sinh cosh asin acos atan asinh acosh atanh |
    "$1" opt - --convert-complex-to-standard | native weft.ll
module mlir "${ops[@]}" | mlir-opt-22 --convert-complex-to-standard | native mlir.ll
clang-22 -ffp-contract=off -Wno-override-module weft.ll mlir.ll "$2" -lm -o expansions
