//! The project's tasks: `cargo xtask test`, `cargo xtask demo` and their parts.

mod checks;
mod demo;
mod package;
mod prices;
mod shell;
mod system;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// The project's tasks. Each installs what it needs into the ignored folder `.tools`.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every linter and every test, those on real DSH, Claude Code, Codex and Chromium too
    Test {
        /// Passed on to `cargo nextest run`, such as part of a test's name
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Run the quick tests, which need no DSH, browser or network
    Quick {
        /// Passed on to `cargo nextest run`, such as part of a test's name
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Run the linters and type checkers only
    Lint,
    /// Install what the tests need, so that plain `cargo test` works
    Tools,
    /// Compare three scripted models on a small broken project and on a mined history, with real DSH and no key
    Demo {
        /// Run `dshx ARGS` on what the last demo left, instead of starting over
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Open the same demo in the browser: DSH Web with the plugin, and no key
    Web {
        /// Passed on to DSH, such as --no-open
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Build for release, and run these benchmarks or all
    Bench { names: Vec<String> },
    /// Take the shipped prices anew from the newest release of genai-prices
    Prices,
    /// Pack the executable as a wheel, and with the plugin as an npm package
    Package(package::Args),
}

fn main() -> ExitCode {
    let done = |()| ExitCode::SUCCESS;
    let result = match Task::parse() {
        Task::Test { args } => checks::test(&args).map(done),
        Task::Quick { args } => checks::quick(&args).map(done),
        Task::Lint => checks::lint().map(done),
        Task::Tools => tools::install_all().map(done),
        Task::Web { args } => demo::web::serve(&args).map(done),
        Task::Bench { names } => checks::bench(&names).map(done),
        Task::Prices => prices::refresh().map(done),
        Task::Package(args) => package::pack(args).map(done),
        Task::Demo { args } if args.is_empty() => demo::play().map(done),
        Task::Demo { args } => demo::explore(&args),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
