//! What running some code may do besides giving a value.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub input: bool,
    /// Prints, or writes a file.
    pub output: bool,
    /// Writes a file, which cannot be held back as printed text can.
    pub file: bool,
    /// Reads a top-level `var`.
    pub variable: bool,
    /// Asks about a position, which may take any time and fills the tables.
    pub query: bool,
}

impl Effects {
    pub const NONE: Self = Self { input: false, output: false, file: false, variable: false, query: false };
    pub const INPUT: Self = Self { input: true, ..Self::NONE };
    pub const OUTPUT: Self = Self { output: true, ..Self::NONE };
    pub const QUERY: Self = Self { query: true, ..Self::NONE };
    /// What is saved may be a view, which asks about its positions.
    pub const FILE: Self = Self { output: true, file: true, ..Self::QUERY };

    pub fn and(self, other: Self) -> Self {
        Self {
            input: self.input | other.input,
            output: self.output | other.output,
            file: self.file | other.file,
            variable: self.variable | other.variable,
            query: self.query | other.query,
        }
    }

    pub fn has_io(self) -> bool {
        self.input || self.output
    }

    /// Whether the code gives the same value, and does nothing else, whenever it runs.
    pub fn is_pure(self) -> bool {
        !self.has_io() && !self.variable
    }
}
