//! The `dicehall` command.

/// tokio aligns each task and socket to 128 bytes, and glibc's allocator wastes the gaps between them.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    dicehall::cli::main()
}
