//! The order in which a sweep takes the cells of a region, as data that compiled code steps through by itself.

use std::cell::Cell;
use std::ops::Range;

use crate::store::MAX_DIMENSIONS;

pub(crate) struct Odometer {
    /// The cell that is next, or whose position has stalled.
    pub point: [Cell<i64>; MAX_DIMENSIONS],
    /// For each axis, the fastest first: its index, its first coordinate and its last.
    pub wheels: [[i64; 3]; MAX_DIMENSIONS],
    /// 1 or -1.
    pub step: i64,
    dimensions: usize,
}

impl Odometer {
    /// No range may be empty.
    pub(super) fn new(region: &[Range<i64>], slowest: usize, is_downward: bool) -> Self {
        let mut odometer = Self {
            point: Default::default(),
            wheels: Default::default(),
            step: if is_downward { -1 } else { 1 },
            dimensions: region.len(),
        };
        let axes = (0..region.len()).rev().filter(|axis| *axis != slowest).chain([slowest]);
        for (wheel, axis) in odometer.wheels.iter_mut().zip(axes) {
            let Range { start, end } = region[axis];
            *wheel = if is_downward { [axis as i64, end - 1, start] } else { [axis as i64, start, end - 1] };
            odometer.point[axis].set(wheel[1]);
        }
        odometer
    }

    /// For a single cell.
    pub(super) fn at(point: &[i64]) -> Self {
        Self::new(&point.iter().map(|at| *at..at + 1).collect::<Vec<Range<i64>>>(), 0, false)
    }

    /// Goes on to the next cell. False if there is none.
    pub(super) fn advance(&self) -> bool {
        self.wheels[..self.dimensions].iter().any(|[axis, first, last]| {
            let coordinate = &self.point[*axis as usize];
            let has_next = coordinate.get() != *last;
            coordinate.set(if has_next { coordinate.get() + self.step } else { *first });
            has_next
        })
    }

    /// How far the slowest axis has come, and its length.
    pub(super) fn share(&self) -> (i64, i64) {
        let [axis, first, last] = self.wheels[self.dimensions - 1];
        ((self.point[axis as usize].get() - first).abs(), (last - first).abs() + 1)
    }
}
