//! The `weftc` binary. A downstream driver is this file plus `use its_crate as _;`.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    weftc::main()
}
