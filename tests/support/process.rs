//! The binary under test.

use std::io::{BufRead as _, BufReader, Lines, Write as _};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use tempfile::TempDir;

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_policy-canvas"));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("POLICY_CANVAS_")) {
        command.env_remove(name);
    }
    command.env("POLICY_CANVAS_LOG_LEVEL", "error").args(arguments).stdout(Stdio::piped());
    command
}

/// Runs a command to its end.
pub fn run(arguments: &[&str], input: &str) -> Output {
    let mut child = command(arguments).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that is refused ends without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

/// `serve` or `demo` on a free port. Dropping it is `kill -9`.
pub struct Server {
    pub url: String,
    child: Child,
    printed: Lines<BufReader<ChildStdout>>,
    /// A demo that is killed cannot remove its own data.
    _temporary: TempDir,
}

impl Server {
    pub fn start(arguments: &[&str]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let mut child =
            command(arguments).args(["--listen", "127.0.0.1:0"]).env("TMPDIR", temporary.path()).spawn().unwrap();
        let printed = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut server = Self { url: String::new(), child, printed, _temporary: temporary };
        server.url = server.printed_after("Policy Canvas is at ");
        server
    }

    /// The rest of the next line that has these words.
    pub fn printed_after(&mut self, words: &str) -> String {
        let rest = self.printed.find_map(|line| Some(line.unwrap().split_once(words)?.1.to_owned()));
        rest.unwrap_or_else(|| panic!("the server ended without printing {words:?}"))
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Asks it to stop, as a service manager does. Answers whether it ended well.
    pub fn terminate(&mut self) -> bool {
        Command::new("sh").args(["-c", r#"kill "$0""#, &self.child.id().to_string()]).status().unwrap();
        self.child.wait().unwrap().success()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}
