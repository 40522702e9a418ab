//! The `escalar` command.

fn main() -> std::process::ExitCode {
    escalar_cli::run(std::env::args_os()).into()
}
