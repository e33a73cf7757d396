//! All of `weftc`, with this crate's op, pass and generator.

// The linker drops a crate that nothing names, and with it the crate's registrations.
use weftc_absdiff as _;

fn main() -> std::process::ExitCode {
    weftc::main()
}
