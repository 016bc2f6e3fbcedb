//! Running the binary.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Only a hang takes this long.
fn patience() -> Duration {
    Duration::from_secs(if emulator().is_some() { 1200 } else { 120 })
}

/// What runs a build for another processor.
fn emulator() -> Option<String> {
    std::env::var("SCACCHIA_TEST_RUNNER").ok()
}

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub fn command(arguments: &[&str]) -> Command {
    let mut words = emulator().into_iter().chain([env!("CARGO_BIN_EXE_scacchia").into()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command.env("SCACCHIA_GAMES", Path::new(env!("CARGO_TARGET_TMPDIR")).join("games"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

/// Whether the program succeeded on this input, and all that it wrote.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (bool, String) {
    output_of(&mut command(arguments), input)
}

pub fn output_of(command: &mut Command, input: impl AsRef<[u8]>) -> (bool, String) {
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// A running program, which is killed when this is dropped.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(arguments: &[&str]) -> Self {
        let (mut child, (sender, lines)) = (command(arguments).spawn().unwrap(), mpsc::channel());
        let stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// Sends lines, and returns the output up to the first line that begins with `last`.
    pub fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let mut answer: Vec<String> = Vec::new();
        while answer.last().is_none_or(|line| !line.starts_with(last)) {
            answer.push(self.lines.recv_timeout(patience()).unwrap_or_else(|_| panic!("no {last} after {answer:?}")));
        }
        answer
    }

    /// Fails if the program ends or hangs first.
    pub fn wait_until(&mut self, has_happened: impl Fn() -> bool) {
        let started = Instant::now();
        while !has_happened() {
            assert!(self.child.try_wait().unwrap().is_none() && started.elapsed() < patience());
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// The one `info string` that these lines get.
    pub fn complaint(&mut self, lines: &str) -> String {
        let answer = self.ask(&format!("{lines}\nisready"), "readyok");
        assert_eq!(answer.len(), 2, "{lines}: {answer:?}");
        answer[0].strip_prefix("info string ").unwrap().into()
    }

    pub fn best_move(&mut self, lines: &str) -> String {
        self.ask(lines, "bestmove").pop().unwrap().split(' ').nth(1).unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
