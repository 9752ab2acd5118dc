//! Finds or makes the table for a position. Arguments that no move changes select a table and stay out of its keys.

use std::rc::Rc;

use hashbrown::HashMap;

use super::table::{Filler, Table};
use super::types::Type;
use super::{Jit, State};
use crate::analysis::unchanging;
use crate::game::Question;
use crate::search::Record;
use crate::value::{Atom, GameId, Value};

/// An entry of a line of play has room for this many table numbers.
const MAX_TABLES: usize = 1 << 24;

/// After this many small tables, a game's integer parameters join its keys, so that one compilation serves them all.
const MANY_TABLES: usize = 16;
const SMALL_TABLE: i64 = 20_000;

#[derive(Default)]
pub(super) struct Tables {
    pub all: Vec<Rc<Table>>,
    current: HashMap<(Question, Vec<Option<Value>>), Rc<Table>>,
    games: HashMap<GameId, Family>,
}

/// One game's tables.
pub(super) struct Family {
    fixed: Rc<[bool]>,
    pub tables: Vec<Rc<Table>>,
    /// Interpreted steps spent on the game since it last got a table.
    pub heat: u64,
}

impl State {
    /// What `--stats` shows of each table.
    pub fn records(&self) -> Vec<(GameId, Record)> {
        let record = |table: &Rc<Table>| {
            let method = match table.dense.bytes() {
                _ if table.swept.get() => "native code, swept upward",
                0 => "native code, hash table",
                _ => "native code, dense table",
            };
            let remark = match (table.refusal.borrow().clone(), table.callout.get()) {
                (Some((reason, span)), _) => Some((span, format!("not compiled, because {reason}"))),
                (None, callout) => {
                    callout.map(|span| (span, "the native code calls the interpreter for this".to_owned()))
                }
            };
            let mut record = Record {
                methods: (table.solved() > 0).then_some(method).into_iter().collect(),
                positions: table.solved() + table.listed.get().0,
                moves: table.moves.get() as u64 + table.listed.get().1,
                bytes: table.bytes() as u64,
                remarks: remark.into_iter().collect(),
                ..Record::default()
            };
            if let Some(filler) = table.filler.as_ref().filter(|filler| filler.positions.get() > 0) {
                record.methods.insert(filler.kernel.method());
                record.positions += filler.positions.get();
                record.moves += filler.moves.get();
            }
            (table.question.game, record)
        };
        self.tables.borrow().all.iter().map(record).collect()
    }

    pub fn positions(&self) -> u64 {
        let own = |table: &Rc<Table>| {
            table.solved() + table.listed.get().0 + table.filler.as_ref().map_or(0, |filler| filler.positions.get())
        };
        self.tables.try_borrow().map_or(0, |tables| tables.all.iter().map(own).sum())
    }

    /// Frees the tables that `stale` picks by their game. No code may be running.
    pub fn forget(&self, stale: impl Fn(GameId) -> bool) {
        let mut tables = self.tables.borrow_mut();
        tables.all.iter().filter(|table| stale(table.question.game)).for_each(|table| table.clear());
        tables.current.retain(|(question, _), _| !stale(question.game));
        tables.games.retain(|game, _| !stale(*game));
        self.pruned.take();
        self.graphs.iter().for_each(|graph| graph.set(None));
    }
}

impl Jit<'_> {
    pub(super) fn family<T>(&self, game: GameId, with: impl FnOnce(&mut Family) -> T) -> T {
        let new = || Family { fixed: unchanging(self.program(), game).into(), tables: Vec::new(), heat: 0 };
        with(self.state.tables.borrow_mut().games.entry(game).or_insert_with(new))
    }

    pub(super) fn fixed_parameters(&self, game: GameId) -> Rc<[bool]> {
        self.family(game, |family| Rc::clone(&family.fixed))
    }

    /// The arguments that select the position's table, and those that make its key.
    pub(super) fn divide(&self, atom: &Atom) -> (Vec<Option<Value>>, Vec<Value>) {
        let is_fixed = self.fixed_parameters(atom.game.id);
        let arguments = atom.arguments.iter().zip(is_fixed.iter());
        let fixed = arguments.clone().map(|(argument, fixed)| fixed.then(|| argument.clone())).collect();
        (fixed, arguments.filter(|(_, fixed)| !**fixed).map(|(argument, _)| argument.clone()).collect())
    }

    pub(super) fn existing_table(&self, question: Question, fixed: &[Option<Value>]) -> Option<Rc<Table>> {
        self.state.tables.borrow().current.get(&(question, fixed.to_vec())).cloned()
    }

    /// A table for keys of these types. A boxed key is expected to turn out to be of the type that the table has.
    ///
    /// Code that only asks must not give the rule a slower table than its values need. So where its types may be too wide,
    /// it takes the table's, or leaves making one to the first value.
    pub(super) fn table(
        &self,
        question: Question,
        fixed: Vec<Option<Value>>,
        types: &[Type],
        only_asks: bool,
    ) -> Option<Rc<Table>> {
        let may_be_too_wide = |given: &Type| *given == Type::Boxed || (only_asks && *given == Type::cells());
        let Some(table) = self.existing_table(question, &fixed) else {
            return if only_asks && types.iter().any(may_be_too_wide) {
                None
            } else {
                self.wider_table(question, fixed, types)
            };
        };
        let expected = |(own, given): (&Type, &Type)| {
            if may_be_too_wide(given) && !own.is_vague() { own.clone() } else { given.clone() }
        };
        self.wider_table(question, fixed, &table.schema.types.iter().zip(types).map(expected).collect::<Vec<Type>>())
    }

    /// A table whose keys can be of these types too. One that is replaced stays valid for whoever still uses it.
    pub(super) fn wider_table(
        &self,
        question: Question,
        fixed: Vec<Option<Value>>,
        types: &[Type],
    ) -> Option<Rc<Table>> {
        let mut types: Vec<Type> = types.iter().map(Type::as_key).collect();
        if let Some(old) = self.existing_table(question, &fixed) {
            types = types.iter().zip(&old.schema.types).map(|(given, own)| given.join(own)).collect();
            if types == old.schema.types {
                return Some(old);
            }
            old.retire_code();
        }
        let kernel = types.iter().all(|ty| *ty == Type::Int).then(|| self.theorems.kernel(question, &fixed)).flatten();
        let index = self.state.tables.borrow().all.len();
        if index == MAX_TABLES || types.iter().map(Type::width).sum::<usize>() > super::runtime::SCRATCH_WORDS / 2 {
            return None;
        }
        let table = Rc::new(Table::new(index, question, fixed.clone(), types, kernel));
        self.family(question.game, |family| family.add(&table));
        let mut tables = self.state.tables.borrow_mut();
        tables.all.push(Rc::clone(&table));
        tables.current.insert((question, fixed), Rc::clone(&table));
        Some(table)
    }
}

impl Family {
    fn add(&mut self, table: &Rc<Table>) {
        self.heat = 0;
        self.tables.push(Rc::clone(table));
        let positions = || {
            let filled = |filler: &Filler| {
                if filler.kernel.has_flat_cost() { SMALL_TABLE } else { filler.positions.get() as i64 }
            };
            self.tables.iter().map(|table| table.positions.get() + table.filler.as_ref().map_or(0, filled)).sum::<i64>()
        };
        if self.tables.len() == MANY_TABLES && positions() < SMALL_TABLE * MANY_TABLES as i64 {
            self.fixed = table.fixed.iter().map(|value| !matches!(value, None | Some(Value::Int(_)))).collect();
        }
    }
}
