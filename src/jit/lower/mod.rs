//! Specialises resolved code on the kinds of its values, and lowers it to intermediate code.
//!
//! Helpers and generators are inlined. What has no lowering of its own becomes a call to the interpreter. Code that
//! would raise an error, overflow or meet an unforeseen kind jumps to `fail`, and the interpreter redoes the work.
//!
//! Types are found by trying: when a variable turns out to hold more than was assumed, the assumption is widened and
//! lowering starts again.

mod arithmetic;
mod assignment;
mod board;
mod builtin;
mod call;
mod claim;
mod coded;
mod coerce;
mod collect;
mod condition;
mod constants;
mod cycles;
mod descent;
mod edited_copy;
mod examination;
mod expression;
mod fold;
mod in_place;
mod iterate;
mod listing;
mod look_up;
mod loops;
mod mask;
mod member;
mod numbers;
mod overflow;
mod packed;
mod place;
mod position;
mod probe;
mod query;
mod rule;
mod running_sum;
mod script;
mod sequence;
mod statement;
mod summands;
mod sweep;
mod text;
mod typed;
mod variables;
mod view;

use super::runtime::SCRATCH_WORDS;
use std::any::Any;
use std::cell::Cell;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::Jit;
use super::ir::{self, Bounds, Callee, Emitter, FAILED, Function, Helper, Label, Register, Test, Word};
use super::tiers::Tier;
use super::types::Type;
use super::unit::Unit;
use crate::check::tree::{FunctionId, GlobalId};
use crate::diagnostic::Span;
use crate::value::GameId;
pub(super) use constants::Constants;
pub(super) use examination::compile_examination;
pub(super) use listing::compile_listing;
pub(super) use rule::compile_rule;
pub(super) use script::{Continuation, Exit, Input, compile_loop, compile_site};
use typed::Typed;
use variables::Scope;

/// Why lowering gave no value.
enum Stop {
    /// The code here always jumps away. The construct around it carries on with its other paths.
    Dead,
    /// An assumption was widened.
    Retry,
    /// The nearest enclosing expression goes to the interpreter whole; if there is none, the unit is refused.
    Unsupported(&'static str),
}

type Lowered<T> = Result<T, Stop>;

/// A node of the tree, and a hash of the calls that it is inlined through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Occurrence {
    address: usize,
    inlined_through: u64,
}

/// What an assumption is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// The value of a node, or the variable that it declares.
    Node(Occurrence),
    /// The items that are collected from a node.
    Items(Occurrence),

    /// The arguments of a recursive function, which is compiled once for use in moves and once for other uses.
    Arguments { function: FunctionId, moving: bool },
    /// The result of a recursive function.
    Result { function: FunctionId, moving: bool },
    /// Any condition that is turned into 0 or 1.
    Flag,
    /// Any value or item that can only be an integer.
    Integers,
    /// The answer to any query about a list of parts.
    AnswerOfParts,
    /// What a `return` in a rule's body gives.
    RuleReturn,
    /// The cells of any list that is made from a bitboard, or sifted by one.
    Cells,
    /// The parts that `same` gives for a list of parts, under the hash of the place where that list is named.
    ClaimedParts(u64),
}

/// What a try has shown of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lesson {
    /// Its items make no bitboard, with this treatment of the cells that have no bit.
    NotBoard(board::Strays),
    NotMask {
        drops_strays: bool,
    },
    NotIntegers,
    /// As a condition, it needs a value.
    NotBranched,
    /// As an index, it may be no integer.
    NotPacked,
    /// Its sum may pass 64 bits.
    Overflows,
    /// Its value cannot be found part by part.
    NotSummed {
        is_hopeful: bool,
    },
    /// Its value may share words with a `var`.
    Shares,
    /// Making its items allocates.
    Allocates,
}
/// What earlier tries have taught.
#[derive(Default)]
struct Assumptions {
    types: HashMap<Key, Type>,
    bounds: HashMap<Key, Bounds>,
    lessons: HashSet<(Lesson, Occurrence)>,
    /// The lists whose items allocate.
    buffered: HashSet<Key>,
    /// Whether the rule looks for a winner among many moves, and so counts how many it tries.
    is_watched: bool,
    /// Whether a loop that looks like one of powers has turned out to multiply something other than integers.
    has_other_powers: bool,
    /// Whether a `var` that looks like a running sum has turned out to hold something else.
    has_other_sums: bool,
    /// Kept from try to try, since a constant may be a whole graph.
    constants: Vec<Rc<dyn Any>>,
    /// Expressions that could not be evaluated ahead of time.
    unfoldable: HashSet<usize>,
}

/// All that belongs to one function of a unit, apart from its code. Registers and labels mean nothing in another.
struct FunctionState {
    fail: Label,
    /// For each loop around this point, what keeps its allocations past their round.
    escapes: Vec<loops::Escapes>,
    /// Bounds the work in the current loop's round that goes by without a poll.
    cost: u64,
    /// Set by a `while` that has just shown that it runs at most so many rounds.
    most_rounds: Option<u64>,
    /// How many copies of this point the unrolled loops around it make.
    copies: usize,
    /// Set in the version of a rule that hopes to find every successor solved, and gives up if not. With no calls in
    /// its loops, it keeps its values in registers, this one too: the address of the table.
    hopeful: Option<Word>,
    /// The work that such a version has done. It counts only if the version succeeds, whenever the ticker may stop it.
    unpaid: Option<Register>,
    /// The latest answer read from a cell, with the cell and its top bit. A mark can be made from the cell itself.
    latest: Option<(Word, Word, i64)>,
}

impl FunctionState {
    fn new(code: &mut Emitter) -> Self {
        let fail = code.cold_label();
        Self {
            fail,
            escapes: Vec::new(),
            cost: 0,
            most_rounds: None,
            copies: 1,
            hopeful: None,
            unpaid: None,
            latest: None,
        }
    }
}

struct Lowering<'a> {
    jit: &'a Jit<'a>,
    assumptions: &'a mut Assumptions,
    code: Emitter,
    /// The rest of the state of the function that `code` is building.
    function: FunctionState,
    scope: Scope,
    /// Counts the places that allocate, so that a loop without any need not free anything.
    allocations: usize,
    /// The rule being compiled, which relies on every table that it reads.
    rule: Option<rule::RuleState>,
    /// Matters only for the tables that the code relies on.
    tier: Tier,
    /// The game whose moves are being lowered, and the arguments that all of its table's positions share.
    shared_arguments: Option<(GameId, Vec<Option<Typed>>)>,
    /// Whether the code may solve positions other than by missing them in a dense table.
    calls_back: bool,
    script: script::Script,
    /// Whether this is code outside rules.
    is_script: bool,
    /// The games whose `where` is being inlined.
    conditions: Vec<GameId>,
    /// The games whose `same` is being inlined.
    claims: Vec<GameId>,
    functions: Vec<Function>,
    compiled: HashMap<Key, usize>,
    kept: Vec<Rc<dyn Any>>,
    stale: Rc<Cell<bool>>,
    awaited: Vec<GlobalId>,
    callout: Option<Span>,
    result: Type,
}

const MAX_TRIES: usize = 500;

/// `entry` lowers the unit's first function. The error says why there is no unit.
fn compile(jit: &Jit, entry: impl Fn(&mut Lowering) -> Lowered<()>) -> Result<Unit, &'static str> {
    let mut assumptions = Assumptions::default();
    for _ in 0..MAX_TRIES {
        let mut lowering = Lowering::new(jit, &mut assumptions);
        match entry(&mut lowering) {
            Err(Stop::Retry) => continue,
            Err(Stop::Unsupported(reason)) => return Err(reason),
            Ok(()) | Err(Stop::Dead) => return lowering.finish(),
        }
    }
    Err("the kinds of its values do not settle")
}

/// Calls a function of `runtime::helpers`, with the checks that its effects need.
macro_rules! helper {
    ($lowering:ident, $helper:ident $(, $argument:expr)*) => {{
        let arguments = vec![$($crate::jit::ir::Word::from($argument)),*];
        $lowering.call_helper(&$crate::jit::runtime::helpers::$helper, arguments)
    }};
}
use helper;

impl<'a> Lowering<'a> {
    fn new(jit: &'a Jit<'a>, assumptions: &'a mut Assumptions) -> Self {
        let mut code = Emitter::new(0, jit.state.settings.asserts_bounds);
        Self {
            jit,
            assumptions,
            function: FunctionState::new(&mut code),
            code,
            scope: Scope::default(),
            allocations: 0,
            rule: None,
            tier: Tier::Tight,
            calls_back: false,
            script: script::Script::default(),
            is_script: false,
            conditions: Vec::new(),
            claims: Vec::new(),
            shared_arguments: None,
            functions: vec![Function::default()],
            compiled: HashMap::new(),
            kept: Vec::new(),
            stale: Rc::default(),
            awaited: Vec::new(),
            callout: None,
            result: Type::Never,
        }
    }

    fn finish(mut self) -> Result<Unit, &'static str> {
        self.code.place(self.function.fail);
        self.code.finish_with(FAILED);
        self.functions[0] = self.code.finish();
        if let Err(fault) = ir::verify(&self.functions, &self.kept) {
            assert!(!self.jit.state.settings.is_strict, "{fault}");
            return Err("its code did not pass the verifier, which is a fault in grundy");
        }
        self.functions.iter_mut().for_each(Function::drop_dead_code);
        Ok(Unit {
            instructions: self.functions.iter().map(|function| function.body.len()).sum(),
            code: self.jit.state.backend.build(self.functions).ok_or("the system refused memory for its code")?,
            stale: self.stale,
            awaited: self.awaited,
            callout: self.callout,
            result: self.result,
            exits: self.script.exits,
            shortcut: self.rule.and_then(|rule| rule.shortcut),
            _kept: self.kept,
        })
    }

    /// Lowers a path that others join afterwards. Gives `None` if it never arrives.
    fn path<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<Option<T>> {
        let checkpoint = self.code.checkpoint();
        let known = self.scope.known.clone();
        let outcome = if self.code.dead { Err(Stop::Dead) } else { lower(self) };
        self.code.widen_to(checkpoint);
        self.scope.known.retain(|variable, word| known.get(variable) == Some(word));
        match outcome {
            Err(Stop::Dead) => Ok(None),
            other => other.map(Some),
        }
    }

    /// `None`, with no code left of the try, if something in it has no lowering.
    fn attempt<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<Option<T>> {
        let checkpoint = self.code.checkpoint();
        let known = self.scope.known.clone();
        let open_loops = self.function.escapes.len();
        let copies = self.function.copies;
        let sharing = self.scope.sharing;
        let callout = self.callout;
        match lower(self) {
            Err(Stop::Unsupported(_)) => {
                self.scope.sharing = sharing;
                self.callout = callout;
                self.code.undo_to(checkpoint);
                self.function.escapes.truncate(open_loops);
                self.scope.known = known;
                self.function.copies = copies;
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Lowers code that runs only where `cold` is jumped to, out of the way of the rest, and then joins it.
    fn aside(&mut self, cold: Label, lower: impl FnOnce(&mut Self)) {
        let join = self.code.label();
        let checkpoint = self.code.checkpoint();
        self.code.jump(join);
        self.code.place(cold);
        lower(self);
        self.code.widen_to(checkpoint);
        self.code.place(join);
    }

    /// The same, for code that runs too seldom to count towards the next poll.
    fn seldom(&mut self, cold: Label, lower: impl FnOnce(&mut Self)) {
        let cost = self.function.cost;
        self.aside(cold, lower);
        self.function.cost = cost;
    }

    /// For code that always ends in an error, which is the interpreter's to report.
    fn give_up<T>(&mut self) -> Lowered<T> {
        self.code.jump(self.function.fail);
        Err(Stop::Dead)
    }

    fn guard(&mut self, test: Test, a: impl Into<Word>, b: impl Into<Word>) {
        self.code.require(test, a, b, self.function.fail);
    }

    /// The address of something that the code needs for as long as it lives.
    fn keep<T: Any>(&mut self, data: T) -> Word {
        let data = Rc::new(data);
        self.kept.push(data.clone());
        Word::address(Rc::as_ptr(&data))
    }

    fn load_cell(&mut self, cell: &Cell<i64>) -> Word {
        self.code.load_word(Word::address(cell.as_ptr()), 0)
    }

    fn store_cell(&mut self, cell: &Cell<i64>, value: Word) {
        self.code.store(8, Word::address(cell.as_ptr()), 0, value);
    }

    fn scratch(&self) -> Word {
        Word::address(self.jit.context.scratch.as_ptr())
    }

    /// A value that does not fit is left to the interpreter.
    fn fill_scratch(&mut self, words: &[Word]) {
        match words.len() {
            0..=SCRATCH_WORDS => self.code.store_words(self.scratch(), words),
            _ => self.code.jump(self.function.fail),
        }
    }

    fn call_helper(&mut self, helper: &'static Helper, mut arguments: Vec<Word>) -> Word {
        arguments.insert(0, self.load_cell(&self.jit.context.host));
        self.function.cost = self.function.cost.saturating_add(loops::HELPER_COST);
        self.allocations += usize::from(helper.effects.allocates);
        self.calls_back |= helper.effects.reenters;
        let result = self.code.call(Callee::Helper(helper), arguments);
        if helper.effects.can_fail {
            self.guard(Test::NotEqual, result, FAILED);
        }
        if helper.effects.reenters && self.code.has_layouts_built_in() {
            let moved = self.code.cold_label();
            let stale = self.is_stale();
            self.code.jump_if(Test::NotEqual, stale, 0, moved);
            self.aside(moved, Self::retry);
        }
        result
    }

    /// Has the unit compiled again before its next run.
    fn raise_stale(&mut self) {
        self.code.store(1, Word::address(self.stale.as_ptr()), 0, 1);
    }

    /// Leaves the value in `scratch`, and gives the address of its type, for a helper that takes a value of any type.
    fn pass(&mut self, value: &Typed) -> Word {
        self.fill_scratch(&value.words);
        self.keep(value.ty.clone())
    }
    /// 1 once a table whose layout is built in has moved.
    fn is_stale(&mut self) -> Word {
        self.code.load(1, Word::address(self.stale.as_ptr()), 0, Bounds::BOOLEAN)
    }

    /// Notes that the rule has a loop of moves that may be long.
    fn note_long_loop(&mut self, is_long: bool) {
        if let Some(rule) = &mut self.rule {
            rule.has_long_loop |= is_long;
        }
    }

    fn retry(&mut self) {
        helper!(self, RETRY);
        self.code.jump(self.function.fail);
    }

    /// A label for code that has to start again. `retry_at` must follow the jumps to it.
    fn label_to_retry(&mut self) -> Label {
        if self.is_hopeful() { self.function.fail } else { self.code.cold_label() }
    }

    fn retry_at(&mut self, label: Label) {
        if !self.is_hopeful() {
            self.seldom(label, Self::retry);
        }
    }

    /// Reads a value whose words lie at the address.
    fn load(&mut self, ty: &Type, address: Word, items: Bounds) -> Typed {
        let bounds = variables::word_bounds(ty, items);
        let words: Vec<Word> =
            bounds.into_iter().zip(0..).map(|(bounds, index)| self.code.load(8, address, 8 * index, bounds)).collect();
        Typed { items, ..Typed::new(ty.clone(), words) }
    }

    /// The value that a helper has left.
    fn result(&mut self, ty: &Type) -> Typed {
        if ty.width() > SCRATCH_WORDS {
            self.code.jump(self.function.fail);
        }
        self.load(ty, self.scratch(), Bounds::ANY)
    }

    fn occurrence<T>(&self, node: &T) -> Occurrence {
        Occurrence { address: std::ptr::from_ref(node) as usize, inlined_through: self.scope.inlined_through }
    }

    fn key<T>(&self, node: &T) -> Key {
        Key::Node(self.occurrence(node))
    }

    fn items_key<T>(&self, node: &T) -> Key {
        Key::Items(self.occurrence(node))
    }

    fn has_learnt<T>(&self, lesson: Lesson, node: &T) -> bool {
        self.assumptions.lessons.contains(&(lesson, self.occurrence(node)))
    }

    fn learn<T>(&mut self, lesson: Lesson, node: &T) {
        let occurrence = self.occurrence(node);
        self.assumptions.lessons.insert((lesson, occurrence));
    }

    /// Like `attempt`, but what has failed is not tried again. That would cost twice as much for each level of nesting.
    fn attempt_once<T>(
        &mut self,
        failure: Lesson,
        node: &crate::check::tree::Expr,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<Option<T>> {
        if self.has_learnt(failure, node) {
            return Ok(None);
        }
        let outcome = self.attempt(lower)?;
        if outcome.is_none() {
            self.learn(failure, node);
        }
        Ok(outcome)
    }
    /// A type for the key that holds this one and all that it has held in earlier tries.
    fn assume(&mut self, key: Key, ty: &Type) -> Type {
        let joined = self.assumptions.types.get(&key).map_or_else(|| ty.clone(), |assumed| assumed.join(ty));
        self.assumptions.types.insert(key, joined.clone());
        joined
    }

    /// Starts a new try with a wider type, unless the one that the code has settled on holds this one.
    fn settle(&mut self, key: Key, settled: &Type, ty: &Type) -> Lowered<()> {
        if settled.join(ty) == *settled {
            return Ok(());
        }
        self.assume(key, &settled.join(ty));
        Err(Stop::Retry)
    }

    fn fit(&mut self, key: Key, settled: &Type, value: Typed) -> Lowered<Typed> {
        self.settle(key, settled, &value.ty)?;
        self.coerce(value, settled)
    }
}
