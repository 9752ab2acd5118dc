//! Builds a worker's engine. Checking the same items in the same order gives every definition the same id.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use hashbrown::HashMap;

use super::portable::Portable;
use super::{Outcome, Plan};
use crate::builtins::Console;
use crate::check::tree::{GlobalId, Variable};
use crate::check::{Definition, File, ModuleId, Node};
use crate::diagnostic::{Sources, Span};
use crate::engine::{Disk, Engine, Options};
use crate::interpret::Frame;
use crate::solve::Records;
use crate::syntax::ast::Item;
use crate::value::{List, Value};
use crate::view::Style;

/// A file that was added to the program, with each item given by its place.
#[derive(Clone)]
pub(in crate::engine) struct Recipe {
    items: Vec<Span>,
    carried: Vec<Span>,
    imports: Vec<ModuleId>,
    inherited: Vec<(String, Definition)>,
}

impl Recipe {
    pub fn of(file: &File) -> Self {
        let places = |items: &[Rc<Item>]| items.iter().map(|item| item.span).collect();
        let inherited = file.inherited.iter().map(|(name, definition)| (name.to_string(), *definition)).collect();
        Self { items: places(&file.items), carried: places(&file.carried), imports: file.imports.clone(), inherited }
    }

    fn follow(&self, engine: &Engine, parsed: &mut HashMap<Span, Rc<Item>>) -> Option<File> {
        let mut item = |place: &Span| {
            if !parsed.contains_key(place) {
                parsed.extend(engine.parse(place.source).ok()?.items.into_iter().map(|item| (item.span, item)));
            }
            parsed.get(place).cloned()
        };
        Some(File {
            items: self.items.iter().map(&mut item).collect::<Option<_>>()?,
            carried: self.carried.iter().map(&mut item).collect::<Option<_>>()?,
            imports: self.imports.clone(),
            inherited: self.inherited.iter().map(|(name, definition)| (name.as_str().into(), *definition)).collect(),
        })
    }
}

/// All that a worker needs of the main engine.
pub(super) struct Replica {
    options: Options,
    style: Style,
    disk: Disk,
    sources: Sources,
    batches: Vec<Vec<Recipe>>,
    retired: Vec<bool>,
    variables: Vec<(Variable, Portable)>,
    place: Span,
    items: Portable,
    slots: usize,
}

impl Replica {
    pub fn of(engine: &Engine, plan: &Plan, items: &List, frame: &Frame) -> Option<Self> {
        let own = plan.pattern.variables();
        let local = |variable: Variable| match variable {
            Variable::Local(slot) if !own.contains(&variable) => Some((variable, frame.slots.get(slot)?.clone())),
            _ => None,
        };
        let locals = Node::Block(&plan.round).free_variables().into_iter().filter_map(local);
        let locals: Vec<(Variable, Portable)> =
            locals.map(|(variable, value)| Some((variable, Portable::of(&value)?))).collect::<Option<_>>()?;
        // A global that does not come along is computed again if it is needed. If it cannot be, that round fails.
        let global = |id: GlobalId| Some((Variable::Global(id), Portable::of(&engine.globals.get(id)?)?));
        Some(Self {
            options: Options { threads: 1, ..engine.options },
            style: engine.style.get(),
            disk: engine.loaded.disk,
            sources: engine.sources.clone(),
            batches: engine.loaded.batches.clone(),
            retired: engine.program.games.iter().map(|game| game.retired).collect(),
            variables: (0..engine.program.globals.len()).map(GlobalId).filter_map(global).chain(locals).collect(),
            place: plan.place,
            items: Portable::of(&items.clone().into())?,
            slots: frame.slots.len(),
        })
    }

    /// Runs the rounds that it can claim, for as long as `report` wants them.
    pub fn work(
        &self,
        cancelled: Arc<AtomicBool>,
        claim: impl Fn() -> Option<usize>,
        report: impl Fn(usize, Outcome) -> bool,
    ) -> Option<Records> {
        let mut engine = Engine::new(
            self.options,
            Console::new(Box::new(std::io::empty()), Box::new(std::io::sink())),
            self.disk,
            None,
        );
        engine.budget.cancelled = Some(cancelled);
        engine.style.set(self.style);
        engine.sources = self.sources.clone();
        let mut parsed = HashMap::new();
        for batch in &self.batches {
            let files: Vec<File> =
                batch.iter().map(|recipe| recipe.follow(&engine, &mut parsed)).collect::<Option<_>>()?;
            engine.add(files).ok()?;
        }
        engine.program.games.iter_mut().zip(&self.retired).for_each(|(game, retired)| game.retired = *retired);
        // An awaited `let` refuses to read input, which is the main thread's alone.
        (0..engine.program.globals.len()).for_each(|index| engine.globals.expect(GlobalId(index), true));
        let (plan, mut frame) = (engine.plans.get(&self.place)?, Frame::new(self.slots, &[]));
        engine.budget.run(|| {
            for (variable, value) in &self.variables {
                engine
                    .interpreter()
                    .bind(&crate::check::tree::Pattern::Bind(*variable), value.restore(&engine.program), &mut frame)
                    .ok()?;
            }
            let items = self.items.restore(&engine.program);
            while let Some(index) = claim() {
                let (printed, value) =
                    engine.console.capture(|| engine.round(plan, items.index(&Value::from(index))?, &mut frame));
                let outcome = value.ok().and_then(|value| Portable::of(&value)).map(|value| (printed, value));
                if !(outcome.is_some() & report(index, outcome)) {
                    break;
                }
            }
            Some(engine.records())
        })
    }
}
