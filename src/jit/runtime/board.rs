//! Bitboards. Cell `(row, column)` is bit `16 * row + column` of two words, so the bits are in the cells' order.

use smallvec::SmallVec;

use super::flatten::lay_out;
use super::memory::{Heap, Words};
use super::{FAILED, sequences::build};
use crate::builtins::boards::{self, cell_of};
use crate::jit::Jit;
use crate::value::{List, Value};

pub(in crate::jit) const ROWS: i64 = 8;
pub(in crate::jit) const COLUMNS: i64 = 16;

/// `None` unless every item is a cell that has a bit.
pub(in crate::jit) fn pack(cells: &List) -> Option<[i64; 2]> {
    let bit = |item: Value| {
        let (row, column) = cell_of(&item)?;
        ((0..ROWS).contains(&row) && (0..COLUMNS).contains(&column)).then(|| 1u128 << (COLUMNS * row + column))
    };
    cells.iter().try_fold(0, |board, item| Some(board | bit(item)?)).map(halves)
}

pub(in crate::jit) fn unpack(low: i64, high: i64) -> Value {
    boards::board(ones(whole(low, high)).map(|bit| (bit / COLUMNS, bit % COLUMNS)))
}

fn whole(low: i64, high: i64) -> u128 {
    u128::from(low as u64) | u128::from(high as u64) << 64
}

fn halves(board: u128) -> [i64; 2] {
    [board as i64, (board >> 64) as i64]
}

fn ones(bits: u128) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros().into())
}

/// The same operations for rows of so many bits in one integer. Most boards fit a single word one way or another.
macro_rules! layout {
    ($name:ident, $bits:ty, $stride:expr) => {
        mod $name {
            const STRIDE: u32 = $stride;
            const ROWS: u32 = <$bits>::BITS / STRIDE;
            const FIRST_COLUMN: $bits = <$bits>::MAX / ((1 << STRIDE) - 1);

            /// The region of the board's first cell.
            #[inline(always)]
            pub fn first_region(board: $bits) -> $bits {
                // The cells that join the next in their row. Adding those of a region carries along each run of them.
                let linked = board & (board >> 1) & !(FIRST_COLUMN << (STRIDE - 1));
                let spread = |mut region: $bits| {
                    region |= linked.wrapping_add(region & linked) ^ linked;
                    region | (region << STRIDE | region >> STRIDE) & board | (region >> 1) & linked
                };
                let mut region = board & board.wrapping_neg();
                loop {
                    // Spreading a few times more costs less than a branch that is hard to foresee.
                    let before = spread(spread(spread(spread(region))));
                    region = spread(before);
                    if (region == before) | (region == board) {
                        return region;
                    }
                }
            }

            /// The board touches row 0 and column 0.
            #[inline(always)]
            pub fn least_mirror(board: $bits, height: u32, width: u32) -> $bits {
                let upside_down = |board: $bits| {
                    let bytes = board.swap_bytes();
                    let low_bytes = FIRST_COLUMN * 0xff;
                    let rows = if STRIDE == 8 { bytes } else { (bytes & low_bytes) << 8 | (bytes >> 8) & low_bytes };
                    rows >> (STRIDE * (ROWS - height))
                };
                let turned = board.reverse_bits() >> (STRIDE * (ROWS - height) + STRIDE - width);
                board.min(turned).min(upside_down(board)).min(upside_down(turned))
            }
        }
    };
}
layout!(narrow, u64, 8);
layout!(low, u64, 16);
layout!(large, u128, 16);

const RIGHT_HALF: i64 = !0x00ff_00ff_00ff_00ff;

/// A board within 8 columns, with a byte to a row.
#[inline(always)]
fn squeezed(board: u128) -> u64 {
    let half = |rows: u64| {
        let pairs = (rows | rows >> 8) & 0x0000_ffff_0000_ffff;
        (pairs | pairs >> 16) & 0xffff_ffff
    };
    half(board as u64) | half((board >> 64) as u64) << 32
}

#[inline(always)]
fn stretched(board: u64) -> u128 {
    let half = |rows: u64| {
        let pairs = (rows | rows << 16) & 0x0000_ffff_0000_ffff;
        u128::from((pairs | pairs << 8) & !RIGHT_HALF as u64)
    };
    half(board & 0xffff_ffff) | half(board >> 32) << 64
}

/// Leaves the list of the regions.
pub(super) fn regions(jit: &Jit, low: i64, high: i64) -> i64 {
    let mut left = whole(low, high);
    let arena = &jit.context.arena;
    let Some(block) = arena.allocate((ROWS * COLUMNS) as usize) else { return FAILED };
    let start = block.address();
    let regions = block.0.as_chunks_mut().0;
    let mut count = 0;
    while left != 0 {
        let region = match (high, (low | high) & RIGHT_HALF) {
            (0, _) => low::first_region(left as u64).into(),
            (_, 0) => stretched(narrow::first_region(squeezed(left))),
            _ => large::first_region(left),
        };
        regions[count] = halves(region);
        left ^= region;
        count += 1;
    }
    arena.shorten(block, 2 * count);
    jit.context.give(&[start, count as i64])
}

/// Leaves the least of the images that are no higher than wide.
pub(super) fn canonical(jit: &Jit, low: i64, high: i64) -> i64 {
    let board = whole(low, high);
    if board == 0 {
        return jit.context.give(&[0, 0]);
    }
    let rows = (low | high) as u64;
    let columns = (rows | rows >> 16 | rows >> 32 | rows >> 48) as u16;
    let board = board >> (board.trailing_zeros() / 16 * 16 + columns.trailing_zeros());
    let height = 8 - board.leading_zeros() / 16;
    let width = 16 - columns.leading_zeros() - columns.trailing_zeros();
    let least = match (height, width) {
        (..=4, _) if height < width => low::least_mirror(board as u64, height, width).into(),
        (_, 9..) => large::least_mirror(board, height, width),
        _ => {
            let board = squeezed(board);
            let upright = if height <= width { narrow::least_mirror(board, height, width) } else { u64::MAX };
            stretched(if height < width {
                upright
            } else {
                upright.min(narrow::least_mirror(transposed(board), width, height))
            })
        }
    };
    jit.context.give(&halves(least))
}

/// With a byte to a row: blocks of 1, 2 and 4 cells across swap places over the diagonal.
#[inline(always)]
fn transposed(mut board: u64) -> u64 {
    for (distance, above) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)] {
        let differing = (board ^ board >> distance) & above;
        board ^= differing | differing << distance;
    }
    board
}

/// `regions`, or else `canonical`, of a board that is written out. Leaves a list of boards, or a board.
pub(super) fn of_cells(jit: &Jit, coordinates: &[i64], splits: i64) -> i64 {
    if coordinates.iter().any(|word| !(-boards::FURTHEST..boards::FURTHEST).contains(word)) {
        return FAILED;
    }
    let cells: Vec<boards::Cell> = coordinates.chunks(2).map(|cell| (cell[0], cell[1])).collect();
    let found = if splits == 1 {
        boards::regions(&cells, jit.budget())
    } else {
        boards::canonical(&cells, jit.budget()).map(|image| vec![image])
    };
    let arena = &jit.context.arena;
    let mut list = Words::new();
    let lay_board = |board: &Vec<boards::Cell>, out: &mut Words| {
        lay_out(board.iter(), 2, arena, out, |cell, out| {
            out.extend([cell.0, cell.1]);
            Some(())
        })
    };
    let laid = found.ok().and_then(|found| {
        if splits == 1 {
            lay_out(found.iter(), 2, arena, &mut list, lay_board)
        } else {
            lay_board(&found[0], &mut list)
        }
    });
    laid.map_or(FAILED, |()| jit.context.give(&list))
}

/// A graph on the vertices from 0 to 127, as each one's neighbours.
pub(in crate::jit) struct Neighbours(pub Vec<u128>);

/// Leaves the list of the connected sets of a set's vertices.
pub(super) fn components(jit: &Jit, graph: &Neighbours, vertices: &[i64]) -> i64 {
    if vertices.iter().any(|vertex| *vertex as usize >= graph.0.len()) {
        return FAILED;
    }
    let mut left = vertices.iter().fold(0u128, |all, vertex| all | 1 << vertex);
    let mut sets = SmallVec::<[i64; 16]>::new();
    while left != 0 {
        let mut component = 0;
        let mut newest = left & left.wrapping_neg();
        while newest != 0 {
            component |= newest;
            newest = ones(newest).fold(0, |all, vertex| all | graph.0[vertex as usize]) & left & !component;
        }
        let count = component.count_ones() as usize;
        let Some(block) = jit.context.arena.allocate(count) else { return FAILED };
        block.0.iter_mut().zip(ones(component)).for_each(|(word, vertex)| *word = vertex);
        sets.extend([block.address(), count as i64]);
        left ^= component;
    }
    match build(jit, sets.len(), |words| words.copy_from_slice(&sets)) {
        FAILED => FAILED,
        address => jit.context.give(&[address, sets.len() as i64 / 2]),
    }
}
