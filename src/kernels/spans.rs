//! Which moves of a family exist along a stretch of a row, found once for the whole stretch.
//!
//! Everything is linear along a row, so each comparison comes out the same for a while. Each one shortens the stretch
//! to that while.

use crate::analysis::form::{Affine, Family, Guard};
use crate::store::Cells;

/// A rule with fewer arguments has them last. The last axis runs along a row.
pub(super) type Point = [i64; 3];

/// With these limits, and a dense region that fits in memory, nothing here overflows.
const STEEPEST: i128 = 1 << 6;
const FURTHEST: i128 = 1 << 40;

const MOST_PIECES: usize = 16;

pub(super) struct Layout {
    pub extents: Point,
    pub strides: Point,
}

impl Layout {
    pub fn of(cells: &Cells) -> Self {
        let padded = |given: &[i64], filler: i64| {
            std::array::from_fn(|axis| (axis + given.len()).checked_sub(3).map_or(filler, |at| given[at]))
        };
        Self { extents: padded(cells.extents, 1), strides: padded(cells.strides, 0) }
    }

    pub fn index(&self, point: Point) -> i64 {
        dot(point, self.strides)
    }

    /// The first point of each row, in the order of the cells.
    pub fn rows(&self) -> impl Iterator<Item = Point> + use<> {
        let [planes, rows, _] = self.extents;
        (0..planes).flat_map(move |plane| (0..rows).map(move |row| [plane, row, 0]))
    }
}

#[inline]
pub(super) fn dot(a: Point, b: Point) -> i64 {
    a[0].wrapping_mul(b[0]).wrapping_add(a[1].wrapping_mul(b[1])).wrapping_add(a[2].wrapping_mul(b[2]))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Linear {
    pub by_axis: Point,
    pub by_counter: i64,
    pub constant: i64,
}

impl Linear {
    pub fn of(affine: &Affine, arguments: usize) -> Option<Self> {
        (affine.slopes.iter().all(|slope| slope.abs() <= STEEPEST) && affine.constant.abs() <= FURTHEST).then(|| Self {
            by_axis: std::array::from_fn(|axis| {
                (axis + arguments).checked_sub(3).map_or(0, |at| affine.slopes[at] as i64)
            }),
            by_counter: affine.slopes[arguments] as i64,
            constant: affine.constant as i64,
        })
    }

    /// With the counter at 0.
    #[inline]
    pub fn from(&self, point: Point) -> Ray {
        Ray { at: dot(self.by_axis, point) + self.constant, slope: self.by_axis[2] }
    }
}

/// A number at the start of a stretch, and its change from one cell to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Ray {
    pub at: i64,
    pub slope: i64,
}

impl Ray {
    #[inline]
    pub fn plus(self, times: i64, other: Ray) -> Ray {
        let mix = |ours: i64, theirs: i64| ours.wrapping_add(times.wrapping_mul(theirs));
        Ray { at: mix(self.at, other.at), slope: mix(self.slope, other.slope) }
    }

    #[inline(always)]
    pub fn after(self, cells: i64) -> i64 {
        self.at.wrapping_add(self.slope.wrapping_mul(cells))
    }

    /// Whether the ray is at least 0, which stays so throughout the stretch.
    #[inline]
    pub fn holds(self, length: &mut i64) -> bool {
        let holds = self.at >= 0;
        if holds != (self.after(*length - 1) >= 0) {
            *length = if holds { self.at / -self.slope } else { (-self.at - 1) / self.slope } + 1;
        }
        holds
    }

    /// Rounded down.
    #[inline]
    fn divided(self, divisor: i64, length: &mut i64) -> Ray {
        if divisor == 1 {
            return self;
        }
        if self.slope % divisor != 0 {
            *length = 1;
        }
        Ray { at: self.at.div_euclid(divisor), slope: self.slope / divisor }
    }
}

/// A family whose guards are all inequalities.
#[derive(Clone)]
pub(super) struct LinearFamily {
    pub has_counter: bool,
    /// None may be negative.
    pub guards: Vec<Linear>,
    pub parts: Vec<[Linear; 3]>,
}

#[derive(Clone, Copy)]
pub(super) enum Span {
    Empty,
    /// Some move leaves the dense region.
    Outside,
    /// The least and the greatest counter.
    Between(Ray, Ray),
}

impl LinearFamily {
    /// A guard of `!=` cuts a family into the pieces on each side of it.
    pub fn of(family: &Family, arguments: usize) -> Option<Vec<Self>> {
        let linear = |affine: &Affine| Linear::of(affine, arguments);
        let part = |coordinates: &Vec<Affine>| {
            let mut part = [Linear::default(); 3];
            for (slot, coordinate) in part[3 - arguments..].iter_mut().zip(coordinates) {
                *slot = linear(coordinate)?;
            }
            Some(part)
        };
        let parts = family.parts.iter().map(part).collect::<Option<_>>()?;
        let mut pieces = vec![Self { has_counter: family.counters == 1, guards: Vec::new(), parts }];
        for guard in &family.guards {
            let sides = match guard {
                Guard::NotNegative(affine) => vec![linear(affine)?],
                Guard::NotZero(affine) => {
                    vec![linear(&Affine::number(-1).plus(1, affine)?)?, linear(&Affine::number(-1).plus(-1, affine)?)?]
                }
            };
            let with =
                |piece: &Self, side: &Linear| Self { guards: [&piece.guards[..], &[*side]].concat(), ..piece.clone() };
            pieces = pieces.iter().flat_map(|piece| sides.iter().map(move |side| with(piece, side))).collect();
            if pieces.len() > MOST_PIECES {
                return None;
            }
        }
        let is_bounded = |piece: &Self| {
            [1, -1].iter().all(|sign| piece.guards.iter().any(|guard| guard.by_counter.signum() == *sign))
        };
        (family.counters == 0 || (family.counters == 1 && pieces.iter().all(is_bounded))).then_some(pieces)
    }

    /// Whether this family plainly has all of the other's moves: they lead to the same places, under no more guards.
    pub fn covers(&self, other: &Self) -> bool {
        self.has_counter == other.has_counter
            && self.parts == other.parts
            && self.guards.iter().all(|guard| other.guards.contains(guard))
    }

    #[inline]
    pub fn span(&self, point: Point, layout: &Layout, length: &mut i64) -> Span {
        let Some((low, high)) = self.counters(point, length) else { return Span::Empty };
        for part in &self.parts {
            for (coordinate, extent) in part.iter().zip(layout.extents) {
                let ray = coordinate.from(point);
                let by_counter = coordinate.by_counter;
                let (least, most) = if by_counter < 0 { (high, low) } else { (low, high) };
                let room = Ray { at: extent - 1, slope: 0 }.plus(-1, ray.plus(by_counter, most));
                if !ray.plus(by_counter, least).holds(length) || !room.holds(length) {
                    return Span::Outside;
                }
            }
        }
        Span::Between(low, high)
    }

    /// The least and the greatest counter that pass the guards.
    #[inline]
    pub fn counters(&self, point: Point, length: &mut i64) -> Option<(Ray, Ray)> {
        // The lower bound is negated, so that the least of each kind counts.
        let mut bounds = [(!self.has_counter).then(Ray::default); 2];
        for guard in &self.guards {
            if guard.by_counter == 0 {
                if !guard.from(point).holds(length) {
                    return None;
                }
                continue;
            }
            let limit = guard.from(point).divided(guard.by_counter.abs(), length);
            let bound = &mut bounds[usize::from(guard.by_counter < 0)];
            *bound = bound.filter(|best| limit.plus(-1, *best).holds(length)).or(Some(limit));
        }
        let low = Ray::default().plus(-1, bounds[0]?);
        let high = bounds[1]?;
        high.plus(-1, low).holds(length).then_some((low, high))
    }

    /// The index of a part's cell with the counter at 0, and what each step of the counter adds to it.
    #[inline]
    pub fn target(&self, part: usize, point: Point, layout: &Layout) -> (Ray, i64) {
        let axes = self.parts[part].iter().zip(layout.strides);
        let first = axes.fold(Ray::default(), |index, (coordinate, stride)| index.plus(stride, coordinate.from(point)));
        (first, layout.index(self.parts[part].map(|coordinate| coordinate.by_counter)))
    }
}
