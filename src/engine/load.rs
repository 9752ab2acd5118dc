//! Loads a source with every file that it uses, each once.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;

use super::Engine;
use super::parallel::{Recipe, add_plans};
use crate::check::{File, ModuleId, Unit};
use crate::diagnostic::{Diagnostic, Result, SourceId, Span};
use crate::syntax::ast::{Item, ItemKind};
use crate::syntax::{MAX_SOURCE_BYTES, parse};
use crate::text::decode;

/// About what the parser and the tree take for each byte of ordinary code.
const BYTES_TO_PARSE_ONE: usize = 64;

/// The engine's only way to files.
#[derive(Clone, Copy)]
pub(crate) struct Disk {
    pub read: fn(&Path) -> io::Result<Contents>,
    /// A path that is the same however the file is named.
    pub identity: fn(&Path) -> PathBuf,
    /// All or nothing.
    pub write: fn(&Path, &[u8]) -> io::Result<()>,
    /// One that is there already is no error.
    pub make_folder: fn(&Path) -> io::Result<()>,
}

/// A path that is the same however the file was named, and its bytes.
pub(crate) type Contents = (PathBuf, Vec<u8>);

pub(crate) struct Loaded {
    pub(super) disk: Disk,
    /// An editor's texts, which stand in for the files with these identities.
    unsaved: IndexMap<PathBuf, Rc<str>>,
    files: IndexMap<PathBuf, ModuleId>,
    /// Each path that was asked for, with what it held.
    seen: IndexMap<PathBuf, Option<Contents>>,
    /// Every batch of files after the built-in games, for a worker to check again.
    pub(super) batches: Vec<Vec<Recipe>>,
}

impl Loaded {
    pub fn new(disk: Disk) -> Self {
        Self { disk, unsaved: IndexMap::new(), files: IndexMap::new(), seen: IndexMap::new(), batches: Vec::new() }
    }
}

/// Files that are checked together, since they may use each other.
#[derive(Default)]
struct Batch {
    /// Each with the folder that its `use`s are relative to.
    files: Vec<(File, PathBuf)>,
    paths: IndexMap<PathBuf, ModuleId>,
}

thread_local! {
    /// Parsing these is most of the cost of a new engine. They are each engine's first source, so their spans agree.
    static CLASSICS: OnceCell<Vec<Rc<Item>>> = const { OnceCell::new() };
}

impl Engine {
    pub(super) fn load_classics(&mut self) {
        let source = self.sources.add("classics.game", include_str!("../classics.game"));
        let parsed = || {
            parse(source, &self.sources.get(source).text)
                .expect("the built-in games parse")
                .into_iter()
                .map(Rc::new)
                .collect()
        };
        let file = File { items: CLASSICS.with(|classics| classics.get_or_init(parsed).clone()), ..File::default() };
        assert!(self.program.add(&[file]).is_ok(), "the built-in games check");
    }

    pub fn load_file(&mut self, path: &Path) -> Result<Unit, Vec<Diagnostic>> {
        let (identity, source) = self.read(path).map_err(|error| vec![error])?;
        self.load_source(path, identity, source)
    }

    /// Loads an editor's text of a file. The editor's texts of other files stand in for what the disk holds too.
    pub fn load_unsaved(
        &mut self,
        path: &Path,
        source: SourceId,
        open: IndexMap<PathBuf, Rc<str>>,
    ) -> Result<Unit, Vec<Diagnostic>> {
        self.loaded.unsaved = open;
        self.load_source(path, (self.loaded.disk.identity)(path), source)
    }

    fn load_source(&mut self, path: &Path, identity: PathBuf, source: SourceId) -> Result<Unit, Vec<Diagnostic>> {
        let mut batch = Batch::default();
        batch.paths.insert(identity, self.program.next_module());
        batch.files.push((self.parse(source).map_err(|error| vec![error])?, folder_of(path)));
        self.load(batch)
    }

    /// The module of a file that is loaded for its definitions, and perhaps has been already.
    pub fn import(&mut self, path: &Path) -> Result<ModuleId, Vec<Diagnostic>> {
        let known =
            (self.loaded.disk.read)(path).ok().and_then(|(identity, _)| self.loaded.files.get(&identity).copied());
        known.map_or_else(|| Ok(self.load_file(path)?.module), Ok)
    }

    pub fn load_text(&mut self, name: &str, text: &str, imports: &[ModuleId]) -> Result<Unit, Vec<Diagnostic>> {
        let items = self.parse_text(name, text).map_err(|error| vec![error])?;
        self.load_parsed(File { items, imports: imports.to_vec(), ..File::default() })
    }

    pub fn parse_text(&mut self, name: &str, text: &str) -> Result<Vec<Rc<Item>>> {
        let source = self.sources.add(name, text);
        Ok(self.parse(source)?.items)
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.loaded.seen.keys().cloned().collect()
    }

    /// If any file that was used has changed, all are read again when next used.
    pub(super) fn forget_changed_files(&mut self) {
        let Loaded { disk, files, seen, .. } = &mut self.loaded;
        let is_used = |contents: &Contents| files.contains_key(&contents.0);
        if seen
            .iter()
            .any(|(path, contents)| contents.as_ref().is_some_and(is_used) && (disk.read)(path).ok() != *contents)
        {
            files.clear();
        }
    }

    pub(super) fn load_parsed(&mut self, file: File) -> Result<Unit, Vec<Diagnostic>> {
        self.load(Batch { files: vec![(file, PathBuf::new())], ..Batch::default() })
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<(PathBuf, SourceId)> {
        let identity = (!self.loaded.unsaved.is_empty()).then(|| (self.loaded.disk.identity)(path));
        let contents = match identity.and_then(|identity| self.loaded.unsaved.get_key_value(&identity)) {
            Some((identity, text)) => Ok((identity.clone(), text.as_bytes().to_vec())),
            None => (self.loaded.disk.read)(path),
        };
        self.loaded.seen.insert(path.to_owned(), contents.as_ref().ok().cloned());
        let (identity, bytes) = contents.map_err(|error| {
            let help = match error.kind() {
                io::ErrorKind::NotFound if path.extension().is_none() => "write the whole name, with its `.game`",
                io::ErrorKind::NotFound => "check the name; a `use` is relative to the file that it stands in",
                io::ErrorKind::IsADirectory => "name a `.game` file in that folder",
                _ => "check that the file can be opened",
            };
            Diagnostic::error(format!("cannot read {}: {error}", path.display())).help(help)
        })?;
        Ok((identity, self.sources.add(&path.to_string_lossy(), &decode(&bytes).0)))
    }

    pub(super) fn parse(&self, source: SourceId) -> Result<File> {
        let text = &self.sources.get(source).text;
        if text.len() <= MAX_SOURCE_BYTES {
            self.budget
                .reserve(text.len(), BYTES_TO_PARSE_ONE)
                .map_err(|error| error.at(Span::new(source, 0, 0)).note("that is to read this file"))?;
        }
        let items = self.budget.run(|| parse(source, text))?;
        Ok(File { items: items.into_iter().map(Rc::new).collect(), ..File::default() })
    }

    fn load(&mut self, mut batch: Batch) -> Result<Unit, Vec<Diagnostic>> {
        let mut next = 0;
        while let Some((file, folder)) = batch.files.get(next) {
            let uses = file.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Use(name) => Some((folder.join(name), item.span)),
                _ => None,
            });
            for (path, span) in uses.collect::<Vec<(PathBuf, Span)>>() {
                let module = self.include(&path, &mut batch).map_err(|error| vec![error.at(span)])?;
                batch.files[next].0.imports.push(module);
            }
            next += 1;
        }
        let unit = self.add(batch.files.into_iter().map(|(file, _)| file).collect())?;
        self.loaded.files.extend(batch.paths);
        Ok(unit)
    }

    /// Checks the files together, and gives the first one's unit.
    pub(super) fn add(&mut self, files: Vec<File>) -> Result<Unit, Vec<Diagnostic>> {
        let recipes = files.iter().map(Recipe::of).collect();
        let mut units = self.budget.run(|| self.program.add(&{ files }))?;
        self.budget.run(|| add_plans(&self.program, &units[0], &mut self.plans));
        self.warnings.extend(
            self.budget.run(|| units.iter().flat_map(|unit| self.program.warnings(unit)).collect::<Vec<Diagnostic>>()),
        );
        self.pending_lets.take();
        self.loaded.batches.push(recipes);
        self.globals.grow_to(self.program.globals.len());
        Ok(units.swap_remove(0))
    }

    fn include(&mut self, path: &Path, batch: &mut Batch) -> Result<ModuleId> {
        let (identity, source) = self.read(path)?;
        if let Some(module) = self.loaded.files.get(&identity).or(batch.paths.get(&identity)) {
            return Ok(*module);
        }
        let module = ModuleId(self.program.next_module().0 + batch.files.len());
        batch.paths.insert(identity, module);
        batch.files.push((self.parse(source)?, folder_of(path)));
        Ok(module)
    }
}

pub(super) fn folder_of(path: &Path) -> PathBuf {
    path.parent().map_or_else(PathBuf::new, Path::to_path_buf)
}
