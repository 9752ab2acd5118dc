//! Solves a system of inequalities, equations and one xor over two unknowns, for the least first unknown.
//!
//! The unknowns are read in binary, lowest bit first. All that the bits so far leave behind is a carry in each row, so
//! of the ways to reach the same carries only the one with the least first unknown is kept. Systems that differ only
//! a little in their constants are solved together, since after a few bits they have the same carries too.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use indexmap::IndexMap;

use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demand {
    NotNegative,
    Zero,
    /// The xor of all such rows is 0.
    Cancels,
}

/// A constant plus multiples of the unknowns, and what is asked of that sum.
pub(super) struct Row {
    pub demand: Demand,
    pub constant: IBig,
    pub slopes: [i128; 2],
}

/// The carries of the rows, each with a number that tells how they were reached. The least first unknown comes first.
type Layer = IndexMap<Vec<i128>, usize, foldhash::fast::RandomState>;

#[derive(Default)]
pub(super) struct Systems {
    /// Those of the first system. Each other one starts with carries that make up the difference.
    rows: Vec<Row>,
    starts: Layer,
}

impl Systems {
    /// The rows have the demands and slopes of every other system's. Of two with equal solutions, the earlier wins.
    pub fn add(&mut self, rows: Vec<Row>, label: usize) {
        let difference = |(row, first): (&Row, &Row)| {
            i128::try_from(&row.constant - &first.constant).expect("the systems' constants are close together")
        };
        let firsts = if self.rows.is_empty() { &rows } else { &self.rows };
        self.starts.entry(rows.iter().zip(firsts).map(difference).collect()).or_insert(label);
        if self.rows.is_empty() {
            self.rows = rows;
        }
    }

    /// The least first unknown in any solution, and the label of its system. Each unknown has so many bits.
    pub fn solve(&self, widths: [usize; 2], budget: &Budget) -> Result<Option<(IBig, usize)>> {
        let width = widths[0].max(widths[1]);
        let mut layer = self.starts.clone();
        // For each bit and each set of carries after it: twice the index of the carries before, plus the bit.
        let mut history: Vec<Vec<usize>> = Vec::new();
        for place in 0..width {
            if layer.is_empty() {
                return Ok(None);
            }
            layer = self.read(&layer, place, widths.map(|width| i128::from(place < width)), budget)?;
            history.push(layer.values().copied().collect());
        }
        let Some(mut index) = layer.keys().position(|carries| self.accepts(carries, width)) else { return Ok(None) };
        let mut least = UBig::ZERO;
        for (place, steps) in history.iter().enumerate().rev() {
            if steps[index] % 2 == 1 {
                least.set_bit(place);
            }
            index = steps[index] / 2;
        }
        Ok(Some((least.into(), self.starts[index])))
    }

    /// The layer after one more bit of each unknown, which may be at most `most`.
    fn read(&self, layer: &Layer, place: usize, most: [i128; 2], budget: &Budget) -> Result<Layer> {
        let constant_bits: Vec<i128> = self.rows.iter().map(|row| row.constant.bit(place).into()).collect();
        let mut next = Layer::default();
        let mut after = Vec::new();
        // The new bit outweighs all the earlier ones, so trying 0 first keeps the layer in ascending order.
        for first in 0..=most[0] {
            for (index, carries) in layer.keys().enumerate() {
                budget.poll()?;
                for second in 0..=most[1] {
                    let mut xor = 0;
                    let mut stray = 0;
                    after.clear();
                    for ((row, carry), bit) in self.rows.iter().zip(carries).zip(&constant_bits) {
                        let sum = carry + bit + first * row.slopes[0] + second * row.slopes[1];
                        match row.demand {
                            Demand::NotNegative => {}
                            Demand::Zero => stray |= sum & 1,
                            Demand::Cancels => xor ^= sum & 1,
                        }
                        after.push(sum >> 1);
                    }
                    if xor | stray == 0 && !next.contains_key(&after) {
                        next.insert(after.clone(), 2 * index + first as usize);
                    }
                }
            }
        }
        Ok(next)
    }

    /// Whether the demands are met if the unknowns end here, after `width` bits.
    fn accepts(&self, carries: &[i128], width: usize) -> bool {
        let mut xor = IBig::ZERO;
        for (row, carry) in self.rows.iter().zip(carries) {
            let rest: IBig = (&row.constant >> width) + carry;
            match row.demand {
                Demand::NotNegative if rest < IBig::ZERO => return false,
                Demand::Zero if !rest.is_zero() => return false,
                Demand::Cancels => xor ^= rest,
                Demand::NotNegative | Demand::Zero => {}
            }
        }
        xor.is_zero()
    }
}
