//! Lines from a person at a terminal, or from a pipe, which gets no prompts.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Editor};

use super::repl::Assistant;

pub(super) enum Line {
    Text(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

pub(super) struct Prompt {
    /// `None` for a pipe.
    editor: Option<Editor<Assistant, DefaultHistory>>,
    history: Option<PathBuf>,
    /// A line that was read ahead.
    pub ahead: Option<String>,
}

impl Prompt {
    pub fn new() -> Self {
        // The editor draws on the terminal itself, since standard output may be a file.
        let config = Config::builder().behavior(Behavior::PreferTerm).completion_type(CompletionType::List);
        let config = config.max_history_size(5000).ok().filter(|_| io::stdin().is_terminal());
        let editor = config.and_then(|config| Editor::with_config(config.build()).ok());
        let mut prompt = Self { history: editor.as_ref().and_then(|_| history_file()), editor, ahead: None };
        if let Some((editor, file)) = prompt.editor.as_mut().zip(prompt.history.as_ref()) {
            // History is a comfort: a session works without it.
            let _ = editor.load_history(file);
        }
        prompt
    }

    pub fn is_interactive(&self) -> bool {
        self.editor.is_some()
    }

    /// With an assistant, the line is code: it may span several, and it is remembered.
    pub fn read(&mut self, prompt: &str, assistant: Option<Assistant>) -> Line {
        if let Some(line) = self.ahead.take() {
            return Line::Text(line);
        }
        let Some(editor) = &mut self.editor else {
            let line = super::terminal::read_line().ok().filter(|line| !line.is_empty());
            return line.map_or(Line::End, |line| {
                Line::Text(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
            });
        };
        let remembered = assistant.is_some();
        editor.set_helper(assistant);
        // On a terminal that it cannot draw on, the editor prints the prompt on standard output.
        let is_dumb = std::env::var("TERM").is_ok_and(|name| ["dumb", "cons25", "emacs"].contains(&name.as_str()));
        if is_dumb {
            super::terminal::complain(prompt);
        }
        match editor.readline(if is_dumb { "" } else { prompt }) {
            Ok(line) => {
                if remembered && !line.trim().is_empty() && editor.add_history_entry(&line).is_ok() {
                    let _ = self.history.as_ref().map(|file| editor.append_history(file));
                }
                Line::Text(line)
            }
            Err(ReadlineError::Interrupted) => Line::Cancelled,
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => Line::Cancelled,
            Err(_) => Line::End,
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = state.or_else(|| Some(std::env::home_dir()?.join(".local/state")))?.join("grundy");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}
