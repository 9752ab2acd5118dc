//! A dense table's cells, as a kernel sees them.
//!
//! A cell is 0 while its answer is unknown, so that untouched pages cost nothing. Then it is the answer with the top
//! bit set, so that one `and` shows two cells to be known, and their xor is the xor of their answers.

pub(crate) struct Cells<'a> {
    pub bytes: &'a mut [u8],
    /// Of a cell, in bytes: 1, 2 or 4.
    pub width: usize,
    pub extents: &'a [i64],
    /// In cells. The last is 1.
    pub strides: &'a [i64],
}

impl Cells<'_> {
    pub fn largest_answer(&self) -> u32 {
        let greatest = match self.width {
            1 => self.bytes.iter().copied().fold(0, u8::max).into(),
            2 => self.bytes.as_chunks().0.iter().map(|cell| u16::from_le_bytes(*cell)).fold(0, u16::max).into(),
            _ => self.bytes.as_chunks().0.iter().map(|cell| u32::from_le_bytes(*cell)).fold(0, u32::max),
        };
        greatest.saturating_sub(1 << (8 * self.width - 1))
    }
}

/// The cell's bits.
#[inline(always)]
pub(crate) fn raw_cell(cell: &[u8]) -> u32 {
    match *cell {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        _ => unreachable!("a cell has 1, 2 or 4 bytes"),
    }
}

#[inline(always)]
pub(crate) fn read_cell(cell: &[u8]) -> Option<u32> {
    raw_cell(cell).checked_sub(1 << (8 * cell.len() - 1))
}

#[inline(always)]
pub(crate) fn write_cell(cell: &mut [u8], answer: u32) {
    let raw = answer | 1 << (8 * cell.len() - 1);
    cell.iter_mut().zip(raw.to_le_bytes()).for_each(|(byte, new)| *byte = new);
}
