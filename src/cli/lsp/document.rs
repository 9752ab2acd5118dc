//! What the server knows of one open file.

use std::io;
use std::path::PathBuf;

use lsp_types::{
    CompletionItem, CompletionItemKind, DiagnosticSeverity, Documentation, Hover, HoverContents, Location,
    MarkupContent, MarkupKind, Position, Range, TextEdit, Uri,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::builtins::Console;
use crate::check::{Definition, Namespace};
use crate::cli::names::{Entry, Names, visible};
use crate::diagnostic::{Diagnostic, SourceId, Span};
use crate::disk::DISK;
use crate::engine::{Engine, Mode, Options};
use crate::syntax::{KEYWORDS, formatted, is_word_character};

pub(super) struct Document {
    pub uri: Uri,
    present: Checked,
    /// While the text has errors: the last one that had none, whose names still serve.
    sound: Option<Checked>,
}

struct Checked {
    engine: Engine,
    source: SourceId,
    names: Names,
}

impl Document {
    pub fn new(uri: Uri, text: &str, earlier: Option<Document>) -> (Self, Vec<lsp_types::Diagnostic>) {
        let path = path_of(&uri).unwrap_or_else(|| "untitled".into());
        let console = Console::new(Box::new(io::empty()), Box::new(io::sink()));
        let mut engine = Engine::new(Options { mode: Mode::Plain, ..Options::default() }, console, DISK, None);
        engine.program.local_uses = Some(Default::default());
        let source = engine.sources.add(&path.to_string_lossy(), text);
        let (names, errors) = match engine.load_unsaved(&path, source) {
            Ok(unit) => (visible(&engine.program, engine.program.names(unit.module), &[unit.module]), Vec::new()),
            Err(errors) => (visible(&engine.program, &Namespace::new(), &[]), errors),
        };
        let present = Checked { engine, source, names };
        let sound = earlier.filter(|_| !errors.is_empty()).map(|earlier| earlier.sound.unwrap_or(earlier.present));
        let diagnostics = errors.iter().map(|error| present.diagnostic(error)).collect();
        (Self { uri, present, sound }, diagnostics)
    }

    pub fn text(&self) -> &str {
        &self.present.engine.sources.get(self.present.source).text
    }

    fn offset(&self, position: Position) -> usize {
        let start: usize = self.text().split_inclusive('\n').take(position.line as usize).map(str::len).sum();
        let line = self.text()[start..].lines().next().unwrap_or("");
        let mut units = 0;
        let is_past = |one: char| {
            units += one.len_utf16();
            units > position.character as usize
        };
        start + line.find(is_past).unwrap_or(line.len())
    }

    fn word_at(&self, position: Position) -> Span {
        let (before, after) = self.text().split_at(self.offset(position));
        let end = self.text().len() - after.trim_start_matches(is_word_character).len();
        Span::new(self.present.source, before.trim_end_matches(is_word_character).len(), end)
    }

    /// Where the local variable is declared, if the word is one.
    fn local(&self, word: Span) -> Option<Span> {
        let uses = self.present.engine.program.local_uses.as_ref()?.borrow();
        uses.iter().find(|(used, _)| *used == word).map(|(_, declared)| *declared)
    }

    fn best(&self) -> &Checked {
        self.sound.as_ref().unwrap_or(&self.present)
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let word = self.word_at(position);
        let sources = &self.present.engine.sources;
        let value = match self.local(word) {
            Some(declared) => {
                format!("```grundy\n{}\n```", self.text().lines().nth(sources.line_and_column(declared).0 - 1)?.trim())
            }
            None => markdown(self.best().names.get(sources.text(word))?),
        };
        Some(Hover {
            contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
            range: Some(self.present.range(word)),
        })
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        let word = self.word_at(position);
        let best = self.best();
        if let Some(declared) = self.local(word) {
            return Some(Location::new(self.uri.clone(), self.present.range(declared)));
        }
        let span = best.engine.program.span_of(best.names.get(self.present.engine.sources.text(word))?.definition?);
        let uri = match span.source {
            SourceId::CLASSICS => return None,
            source if source == best.source => self.uri.clone(),
            other => uri_of(&best.engine.sources.get(other).name)?,
        };
        Some(Location::new(uri, best.range(span)))
    }

    /// The editor picks those that fit. Half-typed code does not parse, so local names are the words of the lines above.
    pub fn completions(&self, position: Position) -> Vec<CompletionItem> {
        let names = &self.best().names;
        let before = &self.text()[..self.word_at(position).start as usize];
        let known = names.iter().map(|(name, entry)| CompletionItem {
            kind: Some(match entry.definition {
                Some(Definition::Game(_)) => CompletionItemKind::CONSTRUCTOR,
                Some(Definition::Global(_)) => CompletionItemKind::CONSTANT,
                _ => CompletionItemKind::FUNCTION,
            }),
            documentation: Some(Documentation::String(entry.doc.clone())),
            ..CompletionItem::new_simple(name.clone(), entry.heading.clone())
        });
        let start = ["\ngame ", "\nfn ", "\ntest "].iter().filter_map(|head| before.rfind(head)).max().unwrap_or(0);
        let code = before[start..].lines().filter_map(|line| line.split('#').next());
        let words = code
            .flat_map(|line| line.split(|one: char| !is_word_character(one)))
            .filter(|word| word.starts_with(char::is_alphabetic));
        let others: indexmap::IndexSet<&str> =
            KEYWORDS.into_iter().chain(["same"]).chain(words).filter(|word| !names.contains_key(*word)).collect();
        let other = |word: &str| {
            let kind =
                if KEYWORDS.contains(&word) { CompletionItemKind::KEYWORD } else { CompletionItemKind::VARIABLE };
            CompletionItem { label: word.to_owned(), kind: Some(kind), ..Default::default() }
        };
        known.chain(others.into_iter().map(other)).collect()
    }

    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let Checked { engine, source, .. } = &self.present;
        let new = engine.budget.run(|| formatted(*source, self.text())).ok()?;
        Some(
            (new != self.text())
                .then(|| TextEdit::new(self.present.range(Span::new(*source, 0, self.text().len())), new))
                .into_iter()
                .collect(),
        )
    }
}

impl Checked {
    /// The protocol counts columns in UTF-16.
    fn range(&self, span: Span) -> Range {
        let position = |offset: u32| {
            let before = &self.engine.sources.get(span.source).text[..offset as usize];
            let line = before.rsplit('\n').next().unwrap_or("");
            Position::new(before.matches('\n').count() as u32, line.encode_utf16().count() as u32)
        };
        Range::new(position(span.start), position(span.end))
    }

    /// An error in another file stands at the top of this one, with its place.
    fn diagnostic(&self, error: &Diagnostic) -> lsp_types::Diagnostic {
        let (here, place) = match error.span {
            Some(span) if span.source != self.source => (None, format!("{}: ", self.engine.sources.place(span))),
            span => (span, String::new()),
        };
        let more: String = error.notes.iter().chain(&error.help).map(|line| format!("\n{line}")).collect();
        lsp_types::Diagnostic {
            severity: Some(DiagnosticSeverity::ERROR),
            source: Some("grundy".to_owned()),
            ..lsp_types::Diagnostic::new_simple(
                here.map(|span| self.range(span)).unwrap_or_default(),
                format!("{place}{}{more}", error.message),
            )
        }
    }
}

fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?).decode_utf8().ok()?;
    // On Windows the drive follows a slash.
    Some(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into())
}

fn uri_of(path: &str) -> Option<Uri> {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let whole = std::path::absolute(path).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(whole.trim_start_matches('/'), ESCAPED)).parse().ok()
}

fn markdown(Entry { heading, doc, example, .. }: &Entry) -> String {
    let example = example.map_or(String::new(), |(code, printed)| format!("\n\n```text\n» {code}\n{printed}\n```"));
    format!("```grundy\n{heading}\n```\n{doc}{example}")
}
