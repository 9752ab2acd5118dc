//! Gathers lines into whole inputs.

use std::collections::VecDeque;

use super::pasted::{inputs, starts_with_prompt, without_prompt};
use super::{Assistant, Repl};
use crate::cli::prompt::Line;
use crate::syntax::is_unfinished;

#[derive(Default)]
pub(super) struct Reading {
    /// The later inputs of a pasted text.
    pub queued: VecDeque<String>,
    /// Whether a pipe's latest input came with a prompt.
    pub is_transcript: bool,
    /// The lines that such an input printed, which the transcript may go on to show.
    pub printed: VecDeque<String>,
    /// `##` lines that wait for their definition.
    doc: String,
}

impl Repl {
    /// The next whole input; `None` at the end.
    pub(super) fn read(&mut self) -> Option<String> {
        loop {
            let input = self.next_input()?;
            let doc = std::mem::take(&mut self.reading.doc);
            if let Some(command) = self.as_command(&input) {
                return Some(command);
            }
            if input.is_empty() || !input.lines().all(|line| line.trim_start().starts_with("##")) {
                return Some(doc + &input);
            }
            self.reading.doc = format!("{doc}{input}\n");
        }
    }

    /// `help`, `help(name)`, `exit` and `quit()` are commands too, unless the user has given them a meaning.
    fn as_command(&self, input: &str) -> Option<String> {
        if input.trim_start().starts_with(':') {
            return Some(input.to_owned());
        }
        let mut words = input.split([' ', '\t', '(', ')', '"', ';']).filter(|word| !word.is_empty());
        let first = words.next()?;
        let command = match (first, words.next(), words.next()) {
            ("help", name, None) => format!(":help {}", name.unwrap_or_default()),
            ("?", None, None) => ":help".to_owned(),
            ("exit" | "quit", None | Some("0"), None) => ":quit".to_owned(),
            _ => return None,
        };
        let is_waiting = self.waiting.0.iter().flat_map(|item| item.names()).any(|name| *name == *first);
        (!is_waiting && !self.session.defines(&self.engine, first)).then_some(command)
    }

    fn next_input(&mut self) -> Option<String> {
        while !self.ended {
            if let Some(input) = self.reading.queued.pop_front() {
                return Some(input);
            }
            let assistant = self.prompt.is_interactive().then(|| Assistant::new(&self.engine, &self.session));
            match self.prompt.read("» ", assistant) {
                Line::Text(text) if self.prompt.is_interactive() => self.reading.queued.extend(inputs(&text)),
                Line::Text(line) if self.reading.printed.pop_front_if(|shown| is_result(shown, &line)).is_some() => {}
                Line::Text(line) => {
                    self.reading.printed.clear();
                    self.reading.is_transcript = starts_with_prompt(&line);
                    let text = without_prompt(&line).to_owned();
                    return Some(if text.trim_start().starts_with(':') { text } else { self.rest_of(text) });
                }
                Line::Cancelled => self.reading.doc.clear(),
                Line::End => break,
            }
        }
        None
    }

    /// Reads on from a pipe until the code is complete, or two lines are empty and the next is not plainly inside it.
    /// After an `if`, the next line may still be its `else`.
    fn rest_of(&mut self, mut text: String) -> String {
        loop {
            let may_have_else = text.trim_start().starts_with("if") && text.trim_end().ends_with('}');
            let unfinished = is_unfinished(&text);
            let Some(Line::Text(line)) = (unfinished || may_have_else).then(|| self.prompt.read("", None)) else {
                break;
            };
            let more = without_prompt(&line);
            let is_cut = text.ends_with("\n\n") && !more.is_empty() && !more.starts_with([' ', '\t', ')', ']', '}']);
            if is_cut || (!unfinished && !more.trim_start().starts_with("else")) {
                self.prompt.ahead = Some(line);
                break;
            }
            text.extend(["\n", more]);
        }
        text
    }
}

/// The manual may show a position without the comment that the REPL puts beside it.
fn is_result(printed: &str, line: &str) -> bool {
    printed.trim().strip_prefix(line.trim()).is_some_and(|rest| rest.is_empty() || rest.starts_with("  # "))
}
