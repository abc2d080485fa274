//! The `dicehall` command.

fn main() -> std::process::ExitCode {
    dicehall::cli::main()
}
