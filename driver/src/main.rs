//! The `weftc` binary. A downstream driver is this `main` plus `use its_crate as _;`.

mod allocator;

#[global_allocator]
static ALLOCATOR: allocator::BySize = allocator::BySize;

fn main() -> std::process::ExitCode {
    weftc::main()
}
