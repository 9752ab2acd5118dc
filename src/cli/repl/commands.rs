//! The REPL's own commands, which start with a colon.

use std::path::{Path, PathBuf};

use super::{Errors, Repl, help};
use crate::cli::play::Match;
use crate::cli::terminal::complain;
use crate::cli::{describe, testing};
use crate::diagnostic::{Diagnostic, Result, closest};
use crate::disk::{back_up, write_file};
use crate::syntax::ast::ItemKind;

/// Each with its argument and what it does.
pub(super) const COMMANDS: [(&str, &str, &str); 9] = [
    ("help", "[NAME]", "this list, or what a name means"),
    ("load", "FILE", "load a file's definitions"),
    ("reload", "", "load the files again; what has not changed keeps its values"),
    ("save", "FILE", "write the session's definitions as a file that runs"),
    ("list", "", "show the session's definitions"),
    ("test", "", "run the session's tests"),
    ("stats", "", "show how each game was solved, and at what cost"),
    ("play", "[--second] POSITION", "play against the solver"),
    ("quit", "", "leave; so does Ctrl-D"),
];

impl Repl {
    pub(super) fn command(&mut self, line: &str) -> Result<(), Errors> {
        let (word, argument) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let word = if word == "exit" { "quit" } else { word };
        let Some((name, takes, _)) = COMMANDS.iter().find(|(name, ..)| !word.is_empty() && name.starts_with(word))
        else {
            let help = closest(word, COMMANDS.map(|(name, ..)| name))
                .map_or("`:help` lists the commands".to_owned(), |meant| format!("did you mean `:{meant}`?"));
            return Err(vec![Diagnostic::error(format!("there is no command `:{word}`")).help(help)]);
        };
        if takes.ends_with(char::is_uppercase) && argument.is_empty() {
            return Err(vec![
                Diagnostic::error(format!("`:{name}` needs more")).help(format!("write `:{name} {takes}`")),
            ]);
        }
        self.stop_waiting();
        let path = &path_of(argument);
        let text = match *name {
            "help" => help::about(argument, &self.engine, &self.session),
            "load" => return self.session.load(&mut self.engine, path),
            "reload" if self.session.files.is_empty() => {
                Err(Diagnostic::error("no file is loaded").help("load one with `:load FILE`"))
            }
            "reload" => {
                let files: Vec<PathBuf> = self.session.files.keys().cloned().collect();
                return files.iter().try_for_each(|file| self.session.load(&mut self.engine, file));
            }
            "save" => self.save(path).map(|()| String::new()),
            "list" => self.session.source(&mut self.engine, |used| used.display().to_string()).map(|all| all.text),
            "test" => Ok(self.test()?),
            "stats" => Ok(self.engine.report()),
            "play" => {
                let second = argument.strip_prefix("--second");
                let mut game = Match { engine: &mut self.engine, session: &self.session, prompt: &mut self.prompt };
                return game.play(second.unwrap_or(argument), second.is_some());
            }
            _ => {
                self.ended = true;
                return Ok(());
            }
        };
        text.and_then(|text| self.engine.console.write(&text).and(self.engine.console.flush()))
            .map_err(|error| vec![error])
    }

    /// A file that is already there may hold statements and comments that the session does not, so it is kept as a backup.
    fn save(&mut self, path: &Path) -> Result<()> {
        let folder =
            std::path::absolute(path).ok().and_then(|whole| Some(whole.parent()?.to_owned())).unwrap_or_default();
        let used_from_there = |used: &Path| {
            let whole = std::path::absolute(used).unwrap_or_else(|_| used.to_owned());
            whole.strip_prefix(&folder).unwrap_or(&whole).display().to_string()
        };
        let written = self.session.source(&mut self.engine, used_from_there)?;
        let text = written.text;
        let cannot = |error: std::io::Error| Diagnostic::error(format!("cannot write {}: {error}", path.display()));
        if let Some(backup) = back_up(path, text.as_bytes()).map_err(cannot)? {
            complain(&format!("the earlier file is kept as {}\n", backup.display()));
        }
        write_file(path, text.as_bytes()).map_err(cannot)?;
        let waiting = self.waiting.0.iter().map(|item| match &item.kind {
            ItemKind::Test { name, .. } => format!("the test {name:?}"),
            _ => format!("`{}`", item.names().join("`, `")),
        });
        let waiting = waiting.map(|name| format!("{name} is left out: it uses a name that is not defined yet"));
        written.omissions.into_iter().chain(waiting).for_each(|omission| complain(&format!("{omission}\n")));
        Ok(())
    }

    fn test(&mut self) -> Result<String, Errors> {
        let unit = self.session.tests(&mut self.engine)?;
        let tally = testing::run_tests(&self.engine, &unit.tests, |errors| complain(&describe(&self.engine, errors)));
        self.status = self.status.max(tally.status);
        Ok(format!("{tally}\n"))
    }
}

/// A path as it is typed or completed: in quotes or with backslashes before its spaces, and with `~` for home.
fn path_of(typed: &str) -> PathBuf {
    let literal = Path::new(typed.trim_matches('"'));
    if literal.exists() {
        return literal.to_owned();
    }
    let plain = match typed.strip_prefix('\'') {
        Some(quoted) => quoted.trim_end_matches('\'').into(),
        None => rustyline::completion::unescape(typed.trim_matches('"'), Some('\\')),
    };
    let in_home = Path::new(&*plain).strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| plain.into_owned().into())
}
