//! The person's lines: edited at a terminal, or read from a pipe.

use crate::terminal::input::{self, Input};
use rustyline::{Config, DefaultEditor};
use scacchia::text;
use std::io::IsTerminal;

pub(super) struct Prompt(Option<DefaultEditor>);

impl Prompt {
    pub(super) fn new() -> Self {
        let editor = || DefaultEditor::with_config(Config::builder().auto_add_history(true).build()).ok();
        Self(std::io::stdin().is_terminal().then(editor).flatten())
    }

    /// None at the end of input, or at Ctrl-C.
    pub(super) fn ask(&mut self, prompt: &str) -> Option<String> {
        let line = match &mut self.0 {
            Some(editor) => editor.readline(prompt).ok()?,
            None => match input::next(&mut std::io::stdin().lock()) {
                Input::Line(line) | Input::TooLong(line) => line,
                Input::End => return None,
            },
        };
        Some(text::trim(&line).into())
    }
}
