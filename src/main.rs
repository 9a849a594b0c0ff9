use std::process::ExitCode;

/// Rendering allocates and frees large buffers on every core, which the system's allocator does slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    deckpress::main()
}
