//! The host's own complex functions, which define the precise route for interpreted code.

#![allow(unsafe_code)]

use std::{ffi::c_void, sync::LazyLock};

use libloading::Library;
use weftc_complex_lowering::{Function, Routine};
use weftc_core::{Diagnostic, FloatKind, Loc, Result};

/// The C library and the compiler runtime that native programs link with.
const FILES: &[&str] = &["libm.so.6", "libgcc_s.so.1", "libSystem.dylib"];

/// x86-64 and AArch64 pass and return C's complex types as they do this struct.
#[repr(C)]
struct Complex<T>(T, T);

/// Calls `routine` on the bits of its arguments' parts, and gives those of its result.
pub(super) fn call(routine: Routine, arguments: &[u64]) -> Result<Vec<u64>> {
    // SAFETY: these system libraries have no initializers that need anything of the process.
    static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(|| {
        FILES.iter().filter_map(|&file| unsafe { Library::new(file) }.ok()).collect()
    });
    let is_covered = cfg!(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")));
    // SAFETY: only the symbol's address is read.
    let find =
        |library: &Library| unsafe { library.get(routine.name.as_bytes()).ok().map(|it| *it) };
    let Some(address) = LIBRARIES.iter().find_map(find).filter(|_| is_covered) else {
        let message = format!("cannot call `{}` in this machine's C library", routine.name);
        return Err(Diagnostic::error(Loc::Unknown, message));
    };
    // SAFETY: the symbol has the routine's name, and `part` is the type of its floats.
    Ok(match routine.part {
        FloatKind::F32 => {
            let parts: Vec<_> = arguments.iter().map(|&bits| f32::from_bits(bits as u32)).collect();
            let results = unsafe { apply(address, routine.function, &parts) };
            results.into_iter().map(|part| part.to_bits().into()).collect()
        }
        _ => {
            let parts: Vec<_> = arguments.iter().copied().map(f64::from_bits).collect();
            let results = unsafe { apply(address, routine.function, &parts) };
            results.into_iter().map(f64::to_bits).collect()
        }
    })
}

/// # Safety
///
/// `address` is that of C's function for `function`, on parts of type `T`.
unsafe fn apply<T: Copy>(address: *const c_void, function: Function, parts: &[T]) -> Vec<T> {
    type Real<T> = unsafe extern "C" fn(Complex<T>) -> T;
    type Unary<T> = unsafe extern "C" fn(Complex<T>) -> Complex<T>;
    type Binary<T> = unsafe extern "C" fn(Complex<T>, Complex<T>) -> Complex<T>;
    type OfParts<T> = unsafe extern "C" fn(T, T, T, T) -> Complex<T>;
    use std::mem::transmute as cast;

    let (p, z) = (parts, Complex(parts[0], parts[1]));
    let Complex(real, imaginary) = unsafe {
        match function {
            Function::Abs | Function::Angle => {
                return vec![cast::<*const c_void, Real<T>>(address)(z)];
            }
            Function::Mul | Function::Div => {
                cast::<*const c_void, OfParts<T>>(address)(p[0], p[1], p[2], p[3])
            }
            Function::Pow => cast::<*const c_void, Binary<T>>(address)(z, Complex(p[2], p[3])),
            _ => cast::<*const c_void, Unary<T>>(address)(z),
        }
    };
    vec![real, imaginary]
}
